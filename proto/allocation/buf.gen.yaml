version: v2
clean: true
inputs:
  - directory: proto/allocation
plugins:
  - local: protoc-gen-es
    out: src/allocation/generated
    opt: [target=ts, import_extension=ts]
