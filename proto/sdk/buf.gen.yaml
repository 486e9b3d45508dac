version: v2
clean: true
inputs:
  - directory: proto/sdk
plugins:
  - local: protoc-gen-es
    out: src/sdk/generated
    opt: [target=ts, import_extension=ts]
