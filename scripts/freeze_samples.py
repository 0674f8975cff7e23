"""What `freeze_release.py` stores and runs, so that a release's formats and JSON keys are covered."""

# Between them, these have every mnemonic and directive of `dis`, and every key of `dump`.
# A name that a release has stored means that stored file, so give a new sample a new name.
OBJECTS = [
    "corpora/samples/blend_tgllp.isa",
    "corpora/samples/sum_dg2.isa",
    "corpora/valid/*.isa",
    "corpora/unsound/*.isa",
    "corpora/amdhsa/three-gfx90a-v5.hsaco",
    "corpora/amdhsa/rocroller-keys-gfx942.s",
    "corpora/callable/three-children.bin",
    "corpora/callable/three-children-128.bin",
    "corpora/kpack/plain.kpack",
    "corpora/kpack/zstd.kpack",
    "corpora/pack/*.bin",
    "corpora/rocroller/four-targets.msgpack",
    "corpora/rocroller/one-target.msgpack",
    "corpora/zebin/*.zebin",
    "tests/data/cases/attribute-ends-file.isa",
    "tests/data/cases/stale-size.isa",
    "tests/data/cases/zeroed-entry.isa",
]
ASSEMBLY = ["tests/data/*.visaasm", "tests/data/unusual/*.visaasm", "corpora/run/brighten.visaasm"]
DUMPS = ["tests/data/unusual/*.json"]
# Compiled code, named after its platform, and single instructions in each generation's rarer forms.
NATIVE_CODE = ["tests/data/native-text/*.bin"]
NATIVE_INSTRUCTIONS = "tests/data/native-instructions.tsv"
# Kernels whose `gen dis` names an entry, symbols or relocations.
LISTINGS = {"linked_bmg.zebin": "linked", "linked_skl.zebin": "linked", "sum_dg2.isa": "sum"}
PLATFORMS = {
    "Gen7_5": "hsw",
    "Gen8": "bdw",
    "Gen9": "skl",
    "Gen10": "cnl",
    "Gen11": "icllp",
    "XeLp": "tgllp",
    "XeHpg": "dg2",
    "XeHpc": "pvc",
    "Xe2": "xe2",
    "Xe3": "xe3",
    "Xe3P": "xe3p",
}
# Inputs of the commands below and of `provoke.sh`, stored as they are.
COPIES = [
    "corpora/pack/igvpkrn_demo.c",
    "corpora/pack/vpkrnheader.h",
    "corpora/run/brighten.c",
    "tests/data/cases/macro-metadata.s",
    "tests/data/cases/raw-kernel.cpp",
    "tests/data/cases/too-few-vgprs.o",
]

FILL = "linked_3_6.isa --kernel fill"
PAYLOAD = "zstd.kpack --binary lib/libfill.so.1#0 --arch"
LAUNCH = "run brighten.isa --threads 1x1 --arg 1=gray:8x2 --arg 0=gray:8x2 --arg 2=1"
# Each command that takes `--json`, on stored files of each format that it reads.
JSON_COMMANDS = [
    "info linked_3_6.isa --layout",
    "info blend_tgllp.isa",
    "info three-gfx90a-v5.hsaco",
    "info three-children.bin",
    "info zstd.kpack",
    "info four-targets.msgpack",
    "info lookup_dg2.zebin",
    "info igvpkrn_demo.c",
    "info patch.bin",
    "info codec.bin",
    "info table.bin",
    "info data.raw --format raw",
    "info raw-kernel.cpp",
    "info linked_bmg.zebin",
    "info lookup_skl.zebin",
    "check dangling_input.isa",
    "check cut.bin",
    "diff version_3_6.isa linked_3_6.isa",
    "diff vp.bin patch.bin",
    "scan version_3_6.isa kernels.c zstd.kpack",
    "dis version_3_6.isa",
    "run brighten.isa --list",
    "run retired_3_6.isa --list",
    f"{LAUNCH} --save 1=out",
    f"{LAUNCH} --trace 0,0",
    f"{LAUNCH} --budget 2",
    f"{LAUNCH} --against glare.isa",
    "run brighten.isa --threads 1x1 --arg 0=gray:8x2 --arg 1=gray:8x2 --against brighten.isa",
    "run scale_bmg.zebin --list",
    "run sum_dg2.isa --list",
    "rewrite gaps.isa --compact -o out",
    "dump linked_3_6.isa -o out",
    "build linked_3_6.isa.json -o out",
    "asm linked_3_6.isa.visaasm -o out",
    "extract kernels.c -o out",
    "embed linked_3_6.isa --into kernels.c -o out",
    "generate --seed 1 -o out",
    "man --dir out",
    f"attr set {FILL} SLMSize=4 -o out",
    f"attr remove {FILL} Target -o out",
    f"input set {FILL} 0 --offset 34 --force -o out",
    f"kernel rename {FILL} --to pour -o out",
    f"kernel remove {FILL} -o out",
    f"kernel extract {FILL} -o out",
    "merge version_3_6.isa brighten.isa --force -o out",
    "strip build_path.isa --paths -o out",
    f"gen extract {FILL} -o out",
    f"gen add {FILL} --platform bxt --with cut.bin -o out",
    f"gen replace {FILL} --with cut.bin -o out",
    f"gen remove {FILL} -o out",
    f"gen retag {FILL} --to bxt -o out",
    "gen dis sum_dg2.isa -o out",
    "gen asm -p skl --with compiled.skl.code.asm -o out",
    "pack copy vp.bin --member 1 --from vp.bin -o out",
    "pack extract igvpkrn_demo.c --member Csc -o out",
    "pack replace igvpkrn_demo.c --member Csc --with cut.bin --force -o out",
    "amdhsa convert three-gfx90a-v5.hsaco --to yaml -o out",
    "amdhsa set three-gfx90a-v5.hsaco --kernel tile_sum group_segment_fixed_size=512 -o out",
    "kpack list zstd.kpack",
    f"kpack extract {PAYLOAD} gfx1100 -o out",
    f"kpack add {PAYLOAD} gfx942 --with cut.bin -o out",
    f"kpack replace {PAYLOAD} gfx1100 --with cut.bin -o out",
    f"kpack remove {PAYLOAD} gfx1100 -o out",
    "kpack create --group blas --family gfx94X --entry lib#0 gfx942 cut.bin -o out",
    "kpack filter zstd.kpack --arch gfx1100 -o out",
    "kpack split zstd.kpack --dir out",
    "kpack merge zstd.kpack -o out",
    "kpack compress zstd.kpack --scheme none -o out",
    "rocroller show four-targets.msgpack --target gfx942",
    "rocroller compare four-targets.msgpack gfx942 gfx942:xnack+",
    "rocroller convert one-target.msgpack --to yaml -o out",
    "rocroller set four-targets.msgpack --target gfx942 MaxVmcnt=31 -o out",
    "rocroller remove four-targets.msgpack --target gfx942 HasMFMA -o out",
    "rocroller filter four-targets.msgpack --target gfx942 -o out",
    "callable create --binary cut.bin --func-name entry -o out",
    "callable extract three-children.bin --child 7 -o out",
    "callable add three-children.bin --child 40 --with cut.bin --signature in -o out",
    "callable replace three-children.bin --child 7 --with cut.bin -o out",
    "callable remove three-children.bin --child 7 -o out",
    "callable patch three-children.bin --base 0x1000 -o out",
]
# A command that fails, for the keys of an error.
FAILING = "dis cut.bin"
# These need Intel's compiler or an editor. They print the lines of `gen replace`.
NOT_RUN = {"edit", "gen compile"}
