# Made by `npm run generate`. Do not edit.
names:
  - AutopilotPassthroughPort
  - DisableResyncOnSDKServer
  - PortPolicyNone
  - PortRanges
  - RollingUpdateFix
  - CountsAndLists
  - FleetAutoscaleRequestMetaData
  - GKEAutopilotExtendedDurationPods
  - ScheduledAutoscaler
  - SidecarContainers
  - PlayerAllocationFilter
  - PlayerTracking
  - WasmAutoscaler
  - ProcessorAllocator
  - Example
words:
  - "1"
  - t
  - T
  - "true"
  - "TRUE"
  - "True"
  - "0"
  - f
  - F
  - "false"
  - "FALSE"
  - "False"
