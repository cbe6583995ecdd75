# Generated from internal/version by `make generate`. Do not edit.
apiVersion: v2
name: yurtgate
description: Gatekeeper rules that keep OpenYurt's nodes in their NodePools, and the controller that backs them.
version: 0.3.0
appVersion: "0.3.0"
kubeVersion: ">=1.30.0-0"
keywords: [gatekeeper, openyurt, policy]
annotations:
  artifacthub.io/category: security
