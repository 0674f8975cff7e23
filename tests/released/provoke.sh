#!/usr/bin/env bash
# Usage: provoke.sh NAME, in a copy of the releases' files with the path of the program in ISAKIT.
# Makes an input that deserves the finding code or kind of change NAME, and prints the JSON report.
# The samples are frozen, so the patterns and offsets below stay valid.
set -eu
rm -f old new

visa=linked_3_6.isa
amdhsa=rocroller-keys-gfx942.s
hsaco=three-gfx90a-v5.hsaco
table=four-targets.msgpack
callable=three-children.bin
pack=vp.bin
native=sum_dg2.isa
raw=raw-kernel.cpp
zebin=linked_bmg.zebin

# The inputs are faulty on purpose, so a release that refuses to write such files is forced to.
isakit() {
    case $1 in
    asm | build | gen | input | kernel) "$ISAKIT" "${@:1:2}" --help | grep -e --force >/dev/null && set -- "$@" --force ;;
    esac
    "$ISAKIT" "$@"
}

# Each of these writes `new`: the sample $1, changed.
edit_text() { sed -E "$2" "$1" >new; }
edit_json() { sed -E "$2" "$1.json" | isakit build - -o new; }
edit_assembly() { sed -E "$2" "$1.visaasm" | isakit asm - -o new; }
edit_byte() { cp "$1" new && printf %b "$3" | dd of=new bs=1 seek="$2" conv=notrunc 2>/dev/null; }
edit_native() { isakit gen dis "$1" | sed -E "$2" | isakit gen asm -p dg2 --with - -o old && isakit gen replace "$1" --with old -o new; }
append() { (cat "$1" && echo more) >new; }
assemble() { printf '%s\n' '.version 3.6' "$@" | isakit asm - -o new; }
# Usage: build_pack SLOT_COUNT MEMBERS, with the members as JSON.
build_pack() {
    echo "{\"format\": \"kernel-pack\", \"format_version\": 1, \"slot_count\": $1, \"members\": [$2]}" |
        isakit build - -o new
}
repeat() { printf "%$2s" '' | sed "s/ /$1/g"; }

check() { isakit check --json "$@"; }
compare() { isakit diff --json "$@"; }
# Usage: swap SAMPLE EDITOR FIRST SECOND, where the two are patterns of adjacent lines.
swap() { "$2" "$1" "/$3/{h;d}; /$4/G" && compare "$1" new; }

case $1 in
# Files and containers.
malformed) check cut.bin ;;
unsupported) edit_byte $visa 5 '\01' && check new ;;
no-object) echo 'int table[] = {1};' >new && check new ;;
size-constant) edit_text kernels.c 's/= 682/= 600/' && check new ;;
object-added | object-removed)
    cat kernels.c >old && isakit embed $visa --name OTHER -o - >>old
    cat kernels.c >new && isakit embed blend_tgllp.isa --name BLEND -o - >>new
    compare old new
    ;;
declared-length) edit_text kernels.c 's/^(extern .*KERNELS)\[\]/\1[9]/' && check new ;;
size-argument)
    (cat kernels.c && echo 'void f(void) { InitVpDelayedNativeAdvKernel(KERNELS, 9, 0); }') >new
    check new
    ;;
data-added | data-removed | data-changed)
    (cat kernels.c && echo 'char a[] = {1}; char b[] = {2};') >old
    (cat kernels.c && echo 'char b[] = {3}; char c[] = {4};') >new
    compare old new
    ;;
object-renamed) edit_text kernels.c s/KERNELS/OTHER/ && compare kernels.c new ;;
unreadable)
    (cat kernels.c && isakit embed $visa --name OTHER -o -) >old
    edit_text old '0,/0x41, *0x03, *0x06/s//0x41, 0x03, 0x01/' && compare old new
    ;;
size-changed) edit_text kernels.c 's/= 682/= 600/' && compare kernels.c new ;;
slots-changed)
    mkdir -p before after && cp igvpkrn_demo.c vpkrnheader.h before && cp igvpkrn_demo.c after
    edit_text vpkrnheader.h 's/Blend 0/Blend 1/; s/Csc 1/Csc 0/' && mv new after/vpkrnheader.h
    compare before after
    ;;

# Findings in vISA objects.
alias-cycle) check alias_of_itself.isa ;;
build-path) check build_path.isa ;;
dangling-alias) check dangling_alias.isa ;;
dangling-input) check dangling_input.isa ;;
dangling-relocation) check dangling_callee.isa ;;
dangling-string) check dangling_label_name.isa ;;
duplicate-kernel) check duplicate_kernel.isa ;;
no-kernels) check no_kernels.isa ;;
slack) check slack_after_code.isa ;;
stripped) check stripped.isa ;;
undecodable-code) check undecodable_code.isa ;;
unknown-version) check version_4_8.isa ;;
wrong-offset) check wrong_entry.isa ;;
name-mismatch) edit_byte $visa 9 F && check new ;;
input-overlap) edit_assembly $visa s/offset=36/offset=34/ && check new ;;
false-flag) edit_json $visa 's/"Target"/"NoBarrier"/' && check new ;;
duplicate-function) assemble '.global_function "f"' '.global_function "f"' && check new ;;
forbidden-barrier) assemble '.kernel "k"' '.kernel_attr NoBarrier' barrier && check new ;;
dangling-operand) edit_json $visa '/"name": "(eight|count|mapped|direct)"/d; /"name": "seven"/s/,$//' && check new ;;
undefined-label) edit_json $visa 's/"300000310100/"300000320000000100/' && check new ;;
duplicate-label) edit_json $visa 's/"(30....)(31....)/"\1\2\2/' && check new ;;
stale-size) check stale-size.isa ;;

# Native code.
not-native-code) repeat '\x7f' 128 >old && isakit gen replace $visa --with old -o new && check new ;;
cut-native-code | no-end-of-thread)
    isakit pack extract $pack --member 0 -o - | head -c "$([[ $1 = cut-* ]] && echo 56 || echo 48)" >old
    isakit gen replace $visa --with old -o new && check new
    ;;
bad-instruction) edit_native $native '0,/.* shl .*/s//.byte 0x7f, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0/' && check new ;;
bad-jump) edit_native $native '0,/ (L[0-9]+) +\1/s// 4096 4096/' && check new ;;
no-such-register) edit_native $native 's/ r12 +r5 / r255 r5 /' && check new ;;
bad-operand) edit_native $native 's/r16.0<1>:d +r1.0<1;1,0>/r16.0<1>:d r1.0<8;8,4>/' && check new ;;
low-end-of-thread) edit_native $native '/EOT/s/r1[12][0-9]/r3/' && check new ;;
missing-wait) edit_native $native 's/,\$7.dst//' && check new ;;
wait-lost) edit_native $native 's/,\$7.dst//' && compare $native new ;;
native-changed) edit_native $native 's/ 128:w/ 64:w/' && compare $native new ;;
native-code-unchecked)
    isakit gen extract $native -o - | head -c 128 >old
    for _ in {1..15}; do cat old old >new && mv new old; done
    isakit gen extract $native -o - >>old && check old --platform dg2
    ;;

# A raw kernel's interface.
interface-count) edit_text $raw 's/CURBE, 5/CURBE, 4/' && check new ;;
interface-entry) edit_text $raw 's|64, //|48, //|' && check new ;;
interface-repeat) edit_text $raw 's/MASK, 3/MASK, 0/' && check new ;;
interface-unread) edit_text $raw 's/COLOUR, 0/COLOUR, where()/' && check new ;;
setting-changed) edit_text $raw 's/, 1024/, 2048/' && compare $raw new ;;
binding-changed) edit_text $raw 's/MASK, 3/MASK, 4/' && compare $raw new ;;

# Zebins.
unknown-gpu) edit_json $zebin 's/496e74656c475400/4f74686572000000/g' && check new ;;
gpu-changed) compare scale_bmg.zebin scale_nvl.zebin ;;
kernel-without-code | unlisted-kernel) edit_json $zebin 's/(name: +)linked/\1other/' && check new ;;
bad-setting) edit_json $zebin 's/(simd_size: +)16/\112/' && check new ;;
bad-binding) edit_json lookup_skl.zebin 's/(bti_value: +0",)/\1 "        arg_index: 9", "      - bti_value: 1",/' && check new ;;
bad-symbol) edit_json $zebin 's/"value": 1040/"value": 9040/' && check new ;;
bad-entry) edit_json $zebin 's/(data_load: +)192/\16400/' && check new ;;
bad-relocation) edit_json $zebin 's/"offset": 588/"offset": 578/' && check new ;;
short-padding) edit_json $zebin '0,/0{256}"/s//"/' && check new ;;
symbol-changed) edit_json $zebin 's/"name": "twice"/"name": "wice"/' && compare $zebin new ;;
relocation-changed) edit_json $zebin 's/(732, "type": 2, "symbol": )6/\17/' && compare $zebin new ;;
section-added | section-removed) edit_json $zebin 's/"\.spv"/".spx"/' && compare $zebin new ;;

# The rules of the two loaders.
high-input-offset) edit_assembly $visa s/offset=40/offset=5000/ && check new --platform skl ;;
input-size) edit_assembly $visa 's/40 size=4/40 size=0/' && check new --loader cm ;;
input-kind) check implicit_and_vme_inputs.isa --loader cm ;;
gen-binary-too-large)
    head -c 1100000 /dev/zero >old && isakit gen replace $visa --with old -o new && check new --platform skl
    ;;
bodiless-function) check extern_without_body.isa --loader cm ;;
attribute-ends-file) check attribute-ends-file.isa --loader cm ;;
no-cm-runtime) check $visa --loader cm --platform mtl ;;
no-gen-binary) check no_gen_binary.isa --loader cm ;;
empty-gen-binary) check empty_gen_binary.isa --loader cm ;;
name-length) isakit kernel rename blend_tgllp.isa --to "$(printf %0300d 0)" -o new && check new --loader cm ;;
foreign-platform) check $visa --platform tgllp ;;
platform-mix) check version_3_6.isa --loader cm ;;
unclaimed-platform) isakit gen retag $visa --to 8 -o new && check new --loader cm ;;
wrong-last-binary) check $visa --loader vp --platform tgllp ;;
shadowed-kernel) check $visa version_3_6.isa --loader vp ;;
slm-size) isakit attr set $visa --kernel fill SLMSize=65 -o new && check new --loader cm ;;
low-input-offset) edit_assembly $visa s/offset=32/offset=0/ && check new --loader cm ;;
arguments-too-large) edit_assembly $visa 's/40 size=4/40 size=3000/' && check new --loader cm ;;
pseudo-input) edit_json $visa 's/"kind": "general"/"kind": 128/' && check new --loader vp ;;
too-many-inputs)
    assemble '.kernel "k"' '.decl v type=d' "$(seq -f '.input v offset=%g size=4' 32 4 1060)"
    check new --loader cm
    ;;
too-many-strings)
    assemble '.kernel "k"' ".strings $(seq -s ' ' -f '"%g"' 65536)" && check new --loader cm
    ;;

# Changes in vISA objects.
version-changed) compare version_3_6.isa version_3_7.isa ;;
kernel-added | function-removed | variable-removed) compare $visa version_3_6.isa ;;
kernel-removed | function-added | variable-added) compare version_3_6.isa $visa ;;
kernel-renamed) edit_assembly $visa 's/"fill"/"pour"/' && compare $visa new ;;
function-renamed) edit_assembly $visa 's/"helper"/"aide"/' && compare $visa new ;;
function-changed) edit_assembly $visa s/input_size=1/input_size=3/ && compare $visa new ;;
variable-changed) edit_assembly $visa '/"unused"/s/=8/=4/' && compare $visa new ;;
variables-reordered) swap $visa edit_assembly '^.global "unused"' '^.global "shared"' ;;
kernels-reordered | functions-reordered)
    assemble '.kernel "a"' '.kernel "b"' '.global_function "f"' '.global_function "g"' && mv new old
    assemble '.kernel "b"' '.kernel "a"' '.global_function "g"' '.global_function "f"'
    compare old new
    ;;
relocations-changed) edit_assembly $visa 's/variable 0 1/variable 0 0/' && compare $visa new ;;
argument-added) edit_assembly $visa '/^.input sampler/d' && compare new $visa ;;
argument-removed) edit_assembly $visa '/^.input sampler/d' && compare $visa new ;;
argument-moved) edit_assembly $visa s/offset=40/offset=48/ && compare $visa new ;;
argument-resized) edit_assembly $visa 's/40 size=4/40 size=8/' && compare $visa new ;;
argument-retyped) edit_assembly $visa '/^.decl count/s/ type=d/ type=f/' && compare $visa new ;;
argument-rebound) edit_assembly $visa 's/^.input count/.input seven/' && compare $visa new ;;
arguments-reordered) swap $visa edit_assembly '^.input count' '^.input image' ;;
attribute-added) edit_assembly $visa '/^.kernel_attr Target/d' && compare new $visa ;;
attribute-removed) edit_assembly $visa '/^.kernel_attr Target/d' && compare $visa new ;;
attribute-changed) edit_assembly $visa s/ArgSize=1/ArgSize=3/ && compare $visa new ;;
attributes-reordered) swap $visa edit_assembly ArgSize=1 RetValSize=2 ;;
symbols-changed) edit_assembly $visa '/^.decl flag/s/=1/=8/' && compare $visa new ;;
code-changed) edit_assembly $visa s/0x7:d/0x8:d/ && compare $visa new ;;
lines-changed) edit_assembly brighten.isa 's/LOC 4/LOC 9/; s/add.sat/add/' && compare brighten.isa new ;;
code-renumbered) swap $visa edit_assembly '^.decl seven' '^.decl eight' ;;
gen-added) isakit gen remove $visa -o new && compare new $visa ;;
gen-removed) isakit gen remove $visa -o new && compare $visa new ;;
gen-changed) isakit gen replace $visa --with cut.bin -o new && compare $visa new ;;
gen-stale) edit_assembly $visa s/0x7:d/0x8:d/ && compare $visa new ;;
gen-retagged) isakit gen retag $visa --to bxt -o new && compare $visa new ;;
gen-reordered)
    assemble '.kernel "k"' '.gen SKL size=1' '.data 01' '.gen BXT size=1' '.data 02' && mv new old
    assemble '.kernel "k"' '.gen BXT size=1' '.data 02' '.gen SKL size=1' '.data 01'
    compare old new
    ;;
only-strings) edit_assembly $visa s/fill.asm/pour.asm/ && compare $visa new ;;
strings-changed) edit_assembly $visa 's/fill.asm/pour.asm/; s/0x7:d/0x8:d/' && compare $visa new ;;
only-layout) isakit rewrite gaps.isa --compact -o new && compare gaps.isa new ;;
trailer-changed) append $visa && compare $visa new ;;

# Packs and tables. The link file of $pack starts at offset 156, and the first member of patch.bin at 28.
pack-slot-count) edit_json $pack 's/"slot_count": 6/"slot_count": 7/' && check new --names vpkrnheader.h ;;
pack-member-damaged) edit_byte patch.bin 41 '\177' && check new ;;
pack-member-size) edit_json $pack 's/0b82"/0b8201"/' && check new --format kernel-pack ;;
pack-no-table) edit_json codec.bin 's/"slot": 0/"slot": 5/' && check new --format kernel-pack ;;
link-missing) edit_json $pack '/"links"/d' && check new --format kernel-pack --names vpkrnheader.h ;;
link-header) edit_byte $pack 164 '\02' && check new ;;
link-exports)
    exports=$(seq -f '{"slot": 4, "label": %g, "position": 0, "export": true}, ' 2 70 | tr -d '\n')
    edit_json $pack "s/\"links\": \[/&$exports/" && check new
    ;;
link-label) edit_json $pack 's/"label": 1/"label": 9/' && check new ;;
link-slot) edit_json $pack 's/"slot": 0, "label"/"slot": 9, "label"/' && check new ;;
link-empty-slot) edit_json $pack 's/"slot": 0, "label"/"slot": 5, "label"/' && check new ;;
link-unresolved) edit_json $pack 's/1, "position": 32/2, "position": 32/' && check new ;;
link-position) edit_json $pack 's/"position": 32/"position": 320/' && check new ;;
link-fragment-size)
    edit_json $pack "s/\"links\": \[/&$(repeat '{"slot": 0, "label": 1, "position": 0}, ' 100)/" && check new
    ;;
patch-version) edit_byte patch.bin 32 '\01' && check new ;;
patch-platform) edit_byte patch.bin 34 '\05' && check new ;;
patch-name) edit_text vpkrnheader.h s/Blend/Other/ && check patch.bin --names new ;;
patch-sections) edit_byte patch.bin 160 '\04' && check new ;;
patch-missing)
    isakit embed $pack --name IGVPKRN_A -o - >old && edit_json patch.bin 's/"slot": 1,/"slot": 5,/'
    isakit embed new --name IGVPKRN_A_CMFCPATCH -o - >>old && check old
    ;;
patch-unresolved) edit_json patch.bin '0,/426c656e640053617665/s//426c656e640053617666/' && check new ;;
patch-slot-count | patch-no-code | patch-position)
    build_pack "$([[ $1 = *-count ]] && echo 7 || echo 6)" '{"slot": 0, "bytes": "317b86019ca7b2bdc8d3dee9f4ff0b82"}'
    isakit embed new --name IGVPKRN_A -o - >old && isakit embed patch.bin --name IGVPKRN_A_CMFCPATCH -o - >>old
    check old
    ;;
table-start) edit_byte table.bin 20 x && check new --format kernel-table ;;
table-empty-kernel) edit_json table.bin 's/^    256$/448/' && check new --format kernel-table ;;
member-changed) edit_json $pack s/0b82/0c82/ && compare $pack new ;;
member-added | member-removed)
    edit_json $pack 's/"slot": 2, "bytes": "317b/"slot": 5, "bytes": "317c/' && compare $pack new
    ;;
slot-count-changed | members-renumbered)
    edit_json $pack 's/"slot_count": 6/"slot_count": 7/; s/"slot": 2/"slot": 6/' && compare $pack new
    ;;

# AMDHSA metadata.
too-few-registers) check too-few-vgprs.o ;;
unchecked-macro) check macro-metadata.s ;;
header-changed) edit_byte $hsaco 49 '\05' && compare $hsaco new ;; # The ELF flags.
section-changed) LC_ALL=C edit_text $hsaco s/Linker/Sinker/ && compare $hsaco new ;;
missing-key) edit_text $amdhsa '/\.sgpr_count/d' && check new ;;
wrong-type) edit_text $amdhsa 's/sgpr_count: 7/sgpr_count: many/' && check new ;;
duplicate-key) edit_byte $hsaco 1219 s && check new ;; # .vgpr_count becomes .sgpr_count.
bad-value) edit_text $amdhsa 's/wavefront_size: 64/wavefront_size: 48/' && check new ;;
unknown-value) edit_text $amdhsa s/by_value/by_post/ && check new ;;
argument-overlap) edit_text $amdhsa 's/\.offset: 8/.offset: 6/' && check new ;;
argument-out-of-bounds) edit_text $amdhsa 's/\.offset: 16/.offset: 64/' && check new ;;
missing-rocroller-key) edit_text $amdhsa /kernel_dimensions/d && check new ;;
descriptor-mismatch) edit_text $amdhsa 's/size 512/size 256/' && check new ;;
unchecked-descriptor) edit_text $amdhsa s/broadcast.kd/other.kd/ && check new ;;
missing-descriptor) edit_byte $hsaco 1189 b && check new ;; # The value of .symbol.
no-metadata) edit_byte $hsaco 520 '\0' && check new ;; # The type of the note.
note-not-loaded) edit_byte $hsaco 456 '\0' && check new ;; # The type of the PT_NOTE segment.
metadata-changed) edit_text $amdhsa 's/\[1, 2\]/[1, 1]/' && compare $amdhsa new ;;
kernel-changed) edit_text $amdhsa 's/sgpr_count: 7/sgpr_count: 8/' && compare $amdhsa new ;;
argument-changed) edit_text $amdhsa s/by_value/image/ && compare $amdhsa new ;;
descriptor-changed) edit_text $amdhsa 's/size 512/size 256/' && compare $amdhsa new ;;
bytes-changed) edit_text bare.yaml 's/No kernels/Empty/' && compare bare.yaml new ;;

# kpack archives.
bad-frame) edit_json zstd.kpack s/3368/3000/ && check new ;;
size-mismatch) edit_json plain.kpack 's/"original_size": 101/"original_size": 100/' && check new ;;
duplicate-entry) LC_ALL=C edit_text plain.kpack s/gfx1101/gfx1100/g && check new ;;
unadvertised-arch) edit_json plain.kpack 's/"gfx1101"$/"gfx900"/' && check new ;;
unfindable-arch) edit_json plain.kpack s/gfx1101/GFX1101/g && check new ;;
unused-payload) edit_json plain.kpack 's/"ordinal": 2/"ordinal": 0/' && check new ;;
format-version) edit_json plain.kpack 's/^    "format_version": 1/"format_version": 2/' && check new ;;
trailing-bytes) append plain.kpack && check new ;;
does-not-fit)
    # The name "bin/demo#0" and its MessagePack marker become a name of 2,048 bytes.
    LC_ALL=C edit_text plain.kpack "s|\xaabin/demo#0|\xda\x08\x00$(printf %02048d 0)|" && check new
    ;;
unsized-frame)
    # The frame holds one byte, and does not say so.
    isakit build - -o new <<<'{"format": "kpack", "format_version": 1,
        "contents": {"toc": {"a#0": {"gfx90a": {"ordinal": 0, "original_size": 1}}},
            "compression_scheme": "zstd-per-kernel", "zstd_offset": 64, "zstd_size": 18},
        "payloads": [{"stored": "28b52ffd000009000007"}]}'
    check new
    ;;
entry-added | entry-removed) edit_json plain.kpack 's/demo#0/demo#1/' && compare plain.kpack new ;;
entry-changed) edit_json plain.kpack s/pattern/chance/ && compare plain.kpack new ;;
key-changed) edit_json plain.kpack s/gfx110X/gfx11/ && compare plain.kpack new ;;
payload-changed) edit_byte plain.kpack 64 x && compare plain.kpack new ;;
layout-changed) edit_json gaps.kpack 's/"ee"/"ff"/' && compare gaps.kpack new ;;

# ChipCallable buffers.
unknown-direction) edit_byte $callable 0 '\011' && check new --format chipcallable-256 ;;
func-id-range) edit_json $callable 's/"func_id": 7/"func_id": 1024/' && check new ;;
duplicate-func-id) edit_json $callable 's/"func_id": 7/"func_id": 3/' && check new ;;
misaligned-child) edit_json placed.bin 's/"offset": 64/"offset": 1/; /"gap"/s/"gap": (\[|"[^"]*")/"gap": ""/' && check new ;;
empty-func-name) edit_json $callable 's/"demo_entry"/""/' && check new ;;
empty-binary) edit_json placed.bin 's/"binary": "02"/"binary": ""/' && check new ;;
stray-addresses) edit_json $callable 's/"func_id": 7/&, "resolved_addr": "0x1"/' && check new ;;
nonzero-padding) check placed.bin ;;
child-added | child-removed) edit_json $callable 's/"func_id": 7/"func_id": 8/' && compare $callable new ;;
children-reordered) edit_json $callable 's/"func_id": 7/"func_id": 3/; t; s/"func_id": 3/"func_id": 7/' && compare $callable new ;;
name-changed) edit_json $callable s/demo_entry/start/ && compare $callable new ;;
signature-changed) edit_byte $callable 0 '\03' && compare $callable new ;;
binary-changed) edit_json placed.bin 's/"binary": "02"/"binary": "03"/' && compare placed.bin new ;;
address-changed) isakit callable patch $callable --base 0x1000 -o new && compare $callable new ;;
padding-changed) edit_json placed.bin 's/"07"/"08"/' && compare placed.bin new ;;

# rocRoller's tables.
no-targets)
    isakit build - -o new <<<'{"format": "rocroller-arch", "format_version": 1, "architectures": []}'
    check new --format rocroller-arch
    ;;
duplicate-target) edit_json $table 's/gfx942:xnack\+/gfx942/' && check new ;;
duplicate-capability) edit_json $table '/HasWave64/p' && check new ;;
duplicate-instruction) edit_json $table s/s_endpgm/s_branch/ && check new ;;
unknown-processor) edit_json $table 's/"gfx942"/"gfx1"/' && check new ;;
ignored-feature) edit_json $table 's/:xnack\+/:sramecc+:xnack+/' && check new ;;
unknown-capability) edit_json $table 's/"id": 68, "name": "HasWave64"/"id": 250/' && check new ;;
other-numbering) edit_json $table 's/"id": 68, "name": "HasWave64"/"id": 250/' && check new ;;
more-changes)
    fields='"wait_count": 0, "wait_queues": [], "latency": 0, "implicit_access": false, "is_branch": false, "max_offset": 0'
    seq -f "{\"name\": \"i%g\", $fields}," 50001 >old
    edit_json $table '0,/"instructions": \[/{/"instructions": \[/r old
        }' && compare $table new
    ;;
unknown-queue) edit_json $table 's/"LoadQueue"/90/' && check new ;;
target-added | target-removed) edit_json $table 's/"gfx942"/"gfx90a"/' && compare $table new ;;
capability-added) edit_json $table /HasMFMA/d && compare new $table ;;
capability-removed) edit_json $table /HasMFMA/d && compare $table new ;;
capability-changed) edit_json $table s/65536/32768/ && compare $table new ;;
instruction-added | instruction-removed) edit_json $table s/s_endpgm/s_stop/ && compare $table new ;;
instruction-changed) edit_json $table s/4095/255/ && compare $table new ;;
inner-name-changed) edit_json $table 's/"name": "s_branch"/&, "inner_name": "s_jump"/' && compare $table new ;;

*) echo "add an input that provokes $1 to $0" >&2 ;;
esac
