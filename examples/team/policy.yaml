# In namespaces with the label team=research, no job may ask for a longer run than the default of a day.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ray-longest-run
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayjobs], operations: [CREATE, UPDATE]}
  validations:
    - expression: >-
        !has(object.spec.activeDeadlineSeconds) || object.spec.activeDeadlineSeconds <= 86400 ||
        (oldObject != null && oldObject.spec == object.spec)
      message: A job may run for at most a day
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ray-longest-run
spec:
  policyName: ray-longest-run
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {team: research}
