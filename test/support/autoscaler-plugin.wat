;; An Extism plug-in with one export for each behaviour under test.
(module
  (import "extism:host/env" "alloc" (func $alloc (param i64) (result i64)))
  (import "extism:host/env" "length" (func $length (param i64) (result i64)))
  (import "extism:host/env" "load_u8" (func $load (param i64) (result i32)))
  (import "extism:host/env" "store_u8" (func $store (param i64 i32)))
  (import "extism:host/env" "input_load_u8" (func $input (param i64) (result i32)))
  (import "extism:host/env" "output_set" (func $output_set (param i64 i64)))
  (import "extism:host/env" "error_set" (func $error_set (param i64)))
  (import "extism:host/env" "config_get" (func $config_get (param i64) (result i64)))
  (import "extism:host/env" "var_get" (func $var_get (param i64) (result i64)))
  (import "extism:host/env" "var_set" (func $var_set (param i64 i64)))
  (import "extism:host/env" "http_request" (func $http_request (param i64 i64) (result i64)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_prestat_get" (func $fd_prestat_get (param i32 i32) (result i32)))

  (memory (export "memory") 1)
  (data (i32.const 0) "{\"response\":{\"scale\":true,\"replicas\":0}}")
  (data (i32.const 64) "buffer")
  (data (i32.const 80) "\40\00\00\00\06\00\00\00") ;; an iovec for "buffer"
  (global $initialised (mut i32) (i32.const 0))

  (func $to_host (param $at i32) (param $bytes i32) (result i64) (local $block i64)
    (local.set $block (call $alloc (i64.extend_i32_u (local.get $bytes))))
    (loop $next
      (local.set $bytes (i32.sub (local.get $bytes) (i32.const 1)))
      (call $store
        (i64.add (local.get $block) (i64.extend_i32_u (local.get $bytes)))
        (i32.load8_u (i32.add (local.get $at) (local.get $bytes))))
      (br_if $next (local.get $bytes)))
    (local.get $block))
  (func $key (result i64) (call $to_host (i32.const 64) (i32.const 6)))
  (func $answer (param $digit i32)
    (i32.store8 (i32.const 37) (i32.add (i32.const 48) (local.get $digit)))
    (call $output_set (call $to_host (i32.const 0) (i32.const 40)) (i64.const 40)))

  (func (export "_initialize") (global.set $initialised (i32.add (global.get $initialised) (i32.const 1))))
  (func (export "initialisations") (call $answer (global.get $initialised)))

  ;; Allocated servers plus the config's buffer, one digit each.
  (func (export "scale") (result i32) (local $at i64) (local $recent i64)
    (loop $next
      (local.set $recent (i64.or
        (i64.shl (local.get $recent) (i64.const 8))
        (i64.extend_i32_u (call $input (local.get $at)))))
      (local.set $at (i64.add (local.get $at) (i64.const 1)))
      (br_if $next (i64.ne (local.get $recent) (i64.const 0x6361746564526570)))) ;; "catedRep"
    (call $answer (i32.sub
      (i32.add
        (call $input (i64.add (local.get $at) (i64.const 7)))
        (call $load (call $config_get (call $key))))
      (i32.const 96)))
    (i32.const 1))

  ;; Keeps the number of calls as the length of a variable.
  (func (export "count") (local $calls i32)
    (local.set $calls (i32.add (i32.wrap_i64 (call $length (call $var_get (call $key)))) (i32.const 1)))
    (call $var_set (call $key) (call $to_host (i32.const 0) (local.get $calls)))
    (call $answer (local.get $calls)))

  ;; Prints, then answers with the error number for the first open folder.
  (func (export "wasi")
    (drop (call $fd_write (i32.const 1) (i32.const 80) (i32.const 1) (i32.const 96)))
    (call $answer (call $fd_prestat_get (i32.const 3) (i32.const 96))))

  ;; Answers 1 if it got 64 MiB, and 2 more if it then got 128 MiB.
  (func (export "grow")
    (call $answer (i32.add
      (i32.ge_s (memory.grow (i32.const 1024)) (i32.const 0))
      (i32.shl (i32.ge_s (memory.grow (i32.const 2048)) (i32.const 0)) (i32.const 1)))))

  (func (export "silent"))
  (func (export "complain") (call $error_set (call $key)))
  (func (export "trap") unreachable)
  (func (export "fetch") (drop (call $http_request (call $key) (i64.const 0))))
  (func (export "hoard") (loop $again (drop (call $alloc (i64.const 1000000))) (br $again)))
  (func (export "spin") (loop $again (br $again))))
