apiVersion: v2
name: heliostat
description: A control plane for Ray, with its operator, API server and TPU webhook.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
