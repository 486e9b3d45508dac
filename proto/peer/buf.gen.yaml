version: v2
clean: true
inputs:
  - directory: proto/peer
plugins:
  - local: protoc-gen-es
    out: src/kubernetes/generated
    opt: [target=ts, import_extension=ts]
