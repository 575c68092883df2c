# Health checks for Argo CD. See gitops.md.
data:
  resource.customizations.health.ray.io_RayCluster: &check |
    -- Argo CD offers only Lua's base library by default.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready or {}

    local function verdict(health, source)
      return {status = health, message = source.message or ""}
    end

    local function first_true(names)
      for _, name in ipairs(names) do
        if conditions[name] and conditions[name].status == "True" then return conditions[name] end
      end
    end

    if obj.kind == "RayCronJob" then
      if conditions.Stalled then return verdict("Degraded", conditions.Stalled) end
      return verdict(obj.spec.suspend and "Suspended" or "Healthy", {})
    end

    -- A job runs once, so its phase counts even after an edit.
    if obj.kind == "RayJob" then
      local by_phase = {Complete = "Healthy", Failed = "Degraded", ValidationFailed = "Degraded", Suspended = "Suspended"}
      if status.jobDeploymentStatus == "Complete" and status.jobStatus == "STOPPED" then return verdict("Degraded", status) end
      return verdict(by_phase[status.jobDeploymentStatus or ""] or "Progressing", status)
    end

    if status.observedGeneration ~= obj.metadata.generation then
      return verdict("Progressing", {message = "The operator has not seen this spec yet"})
    end
    if ready.reason == "Suspended" or first_true({"Suspended"}) then return verdict("Suspended", ready) end
    local failure = first_true({"SpecRefused", "PodsFailing", "ReplicaFailure", "UpgradeFailed", "ServeConfigRefused"})
    if failure then return verdict("Degraded", failure) end
    local is_broken = {InvalidSpec = true, ValidationFailed = true, InitializingTimeout = true, Refused = true,
                       BatchScheduler = true, ZeroServeEndpoints = true, NoServeReplicas = true}
    if is_broken[ready.reason or ""] then return verdict("Degraded", ready) end
    local change = first_true({"UpgradeInProgress", "RollbackInProgress"})
    if change then return verdict("Progressing", change) end
    local update = conditions.UpToDate or {}
    if update.reason == "RollingUpdateStalled" then return verdict("Degraded", ready) end
    if update.reason == "RollingUpdate" or update.reason == "Recreating" then return verdict("Progressing", update) end
    return verdict(ready.status == "True" and "Healthy" or "Progressing", ready)
  resource.customizations.health.ray.io_RayJob: *check
  resource.customizations.health.ray.io_RayCronJob: *check
  resource.customizations.health.ray.io_RayService: *check
  resource.customizations.health.heliostat.dev_RayClusterPool: *check
