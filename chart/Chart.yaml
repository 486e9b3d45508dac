apiVersion: v2
name: regatta
description: An orchestrator for dedicated game servers, compatible with Agones
type: application
version: 0.1.0
appVersion: 0.1.0
