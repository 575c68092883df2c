apiVersion: v2
name: heliostat
description: The Heliostat operator, which runs RayClusters and RayJobs.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
