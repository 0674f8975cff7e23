//! The comparison hides renaming, and nothing else.

mod mutations;
mod real;

use isakit::native::diff::{Detail, Difference, Version, compare, outline};
use isakit::native::{Generation, text};

const END: &str = "(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}";
const STORE: &str = "send.ugm (16|M0) null r2 r30:1 0x01000000 0x62000504";
const LOAD: &str = "send.ugm (16|M0) r31 r3 null:0 0x02000000 0x62100500";

/// Instructions have `;;` between them. Registers get 16 channels of `d`, as in `add r4 r2 1:w`.
fn assemble(short: &str) -> Vec<u8> {
    let mut source = String::new();
    for line in short.split(";;") {
        let mut is_first = true;
        for word in line.split_whitespace() {
            let is_register = word.strip_prefix('r').is_some_and(|it| it.parse::<u8>().is_ok());
            source += &match (is_register && !line.contains("send"), is_first) {
                (true, true) => format!("(16|M0) {word}.0<1>:d "),
                (true, false) => format!("{word}.0<1;1,0>:d "),
                (false, _) => format!("{word} "),
            };
            is_first &= !is_register;
        }
        source.push('\n');
    }
    text::assemble(&source, Generation::Xe2).unwrap_or_else(|it| panic!("{it}\n{source}")).code
}

fn kernels(old: &str, new: &str, detail: Detail) -> Difference {
    let [old, new] = [old, new].map(|body| assemble(&format!("{body};;{STORE};;{END}")));
    compare(Version::new(&old), Version::new(&new), Generation::Xe2, detail).unwrap()
}

/// The offsets of the instructions that are listed, with their signs.
fn listed(old: &str, new: &str) -> Vec<String> {
    let details = kernels(old, new, Detail::Real).details;
    details.iter().map(|line| line[..8].to_owned()).collect()
}

#[test]
fn renaming_order_and_marks_are_counted_and_listed_only_when_asked() {
    let old = "mov r10 1:w;; mul r11 r1 3:w;; add r30 r10 r11 {I@1}";
    let new = "mul r11 r1 3:w;; mov r20 1:w;; sync.nop null {I@1};; add r30 r20 r11";
    let real = kernels(old, new, Detail::Real);
    assert_eq!(real.details, [""; 0]);
    assert_eq!(
        real.to_string(),
        "only renaming and scheduling differ: 2 with other registers, 1 reordered, \
         1 with other marks or encodings"
    );
    let exact = kernels(old, new, Detail::Exact).details.join("\n");
    assert!(exact.contains("+ 0x0020  sync.nop") && exact.contains("- 0x0020  add"), "{exact}");
    assert!(!exact.contains("send"), "{exact}");
}

#[test]
fn an_if_with_its_else_keeps_nothing_of_their_register() {
    let is_renaming = |between: &str, otherwise: &str| {
        let old = format!("(f1.0) mov r10 1:w;; {between};; {otherwise} r10 r1 2:w;; mov r30 r10");
        listed(&old, &old.replace("r10", "r20")).is_empty()
    };
    assert!(is_renaming("(~f1.0) mul r1 r1 3:w", "(~f1.0) add"));
    assert!(!is_renaming("nop", "(f1.0) add"));
    assert!(!is_renaming("nop", "(~f0.0) add"));
    assert!(!is_renaming("mov r1 r10", "(~f1.0) add"));
    assert!(!is_renaming("(W) mov (1|M0) f1.0<1>:uw 5:uw", "(~f1.0) add"));
}

#[test]
fn a_changed_instruction_is_listed_without_its_readers() {
    let old = "mov r10 1:w;; add r11 r10 r1;; add r30 r10 r11";
    let new = "mov r20 2:w;; add r11 r20 r1;; add r30 r20 r11";
    assert_eq!(listed(old, new), ["- 0x0000", "+ 0x0000"]);
}

#[test]
fn a_source_that_reads_another_value_is_listed() {
    let values = "mov r10 1:w;; mov r11 2:w";
    let shift = ["- 0x0020", "+ 0x0020"];
    let old = format!("{values};; shl r30 r10 r11");
    assert_eq!(listed(&old, &format!("{values};; shl r30 r11 r10")), shift);
    assert_eq!(listed("add r30 r1 1:w", "add r30 r4 1:w").len(), 2, "another argument");
    let late = listed(
        "mov r10 1:w;; mov r30 r10;; mov r10 2:w",
        "mov r10 1:w;; mov r10 2:w;; mov r30 r10",
    );
    assert_eq!(late, ["- 0x0010", "+ 0x0020"]);
}

#[test]
fn what_a_write_leaves_in_other_channels_counts() {
    let body = |under: &str, over: &str| {
        format!("mov r10 1:w;; mov r11 2:w;; add r2 r10 r11;; {}", over.replace("rX", under))
    };
    let predicated = "(f0.0) mov rX 3:w;; mov r30 rX";
    let divergent =
        "(f0.0) goto (16|M0) on on;; mov rX 3:w;; (W) mov r30 rX;; on:;; join (16|M0) end;; end:";
    for over in [predicated, divergent] {
        assert_eq!(listed(&body("r10", over), &body("r11", over)).len(), 2, "{over}");
    }
}

#[test]
fn nothing_moves_unseen_past_a_store_a_jump_or_a_mode() {
    let mode = "(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:uw";
    let jump = "(W&f0.0) jmpi on";
    for (moved, fixed) in [(LOAD, STORE), ("mov r31 r1", mode), ("mov r31 r1", jump)] {
        let old = format!("{moved};; {fixed};; on:;; mov r30 r31");
        let new = format!("{fixed};; {moved};; on:;; mov r30 r31");
        assert!(!listed(&old, &new).is_empty(), "{moved} past {fixed}");
    }
}

#[test]
fn a_jump_is_listed_only_if_it_goes_elsewhere() {
    let old = "(W&f0.0) jmpi on;; mov r30 1:w;; on:;; mov r2 2:w";
    let longer = "(W&f0.0) jmpi on;; mov r30 1:w;; nop;; on:;; mov r2 2:w";
    assert_eq!(listed(old, longer), ["+ 0x0020"]);
    let further = "(W&f0.0) jmpi on;; mov r30 1:w;; mov r2 2:w;; on:";
    assert!(!listed(old, further).is_empty());
}

#[test]
fn registers_that_unseen_code_may_read_are_not_renamed() {
    let [old, new] = ["mov r10 1:w;; mov r30 r10", "mov r11 1:w;; mov r30 r11"];
    let fragments = [old, new].map(assemble);
    let [before, after] =
        [0, 1].map(|it| Version { is_kernel: false, ..Version::new(&fragments[it]) });
    assert_eq!(compare(before, after, Generation::Xe2, Detail::Real).unwrap().removed, 1);

    let indirect = "(W) mov (1|M0) a0.0<1>:uw r1.0<0;1,0>:uw;; mov r2 r[a0.0]<1;1,0>:d";
    let listed = listed(&format!("{old};; {indirect}"), &format!("{new};; {indirect}"));
    assert_eq!(listed, ["- 0x0030", "+ 0x0030"]);
}

#[test]
fn a_label_does_not_move_unseen_past_a_mode() {
    let mode = "(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:uw";
    for modes in [mode.to_owned(), format!("{mode};; {}", mode.replace("0x30", "0x80"))] {
        let skipped = format!("(W&f0.0) jmpi on;; {modes};; on:;; mov r30 1:w");
        let run = format!("(W&f0.0) jmpi on;; on:;; {modes};; mov r30 1:w");
        assert!(!listed(&skipped, &run).is_empty(), "{modes}");
        assert!(!listed(&run, &skipped).is_empty(), "{modes}");
    }
}

#[test]
fn writes_that_an_indirect_source_may_find_keep_their_order() {
    let indirect = "(W) mov (1|M0) a0.0<1>:uw r1.0<0;1,0>:uw;; mov r30 r[a0.0]<1;1,0>:d";
    let swapped = |first: &str, second: &str| {
        let old = format!("{first};; {second};; {indirect}");
        listed(&old, &format!("{second};; {first};; {indirect}"))
    };
    assert_eq!(swapped("mov r10 1:w", "mov r10 2:w").len(), 2);
    assert_eq!(swapped("mov r10 1:w;; mov r11 r10", "mov r10 2:w;; mov r12 r10").len(), 2);
    assert_eq!(swapped("mov r10 1:w", "mov r11 2:w"), [""; 0]);
}

#[test]
fn a_default_for_idle_channels_stays_under_its_value() {
    let sum = "(W) mov rX 0:w;; mov rY r1;; (W) mov r30 rY";
    let shuffle = "(W) mov rX 0:w;; (f0.0) goto (16|M0) on on;; mov rY r1;; \
        mov (8|M0) r30.0<1>:d rY.8<1;1,0>:d;; on:;; join (16|M0) end;; end:";
    for body in [sum, shuffle] {
        let with = |default, value| body.replace("rX", default).replace("rY", value);
        assert!(!listed(&with("r10", "r10"), &with("r11", "r10")).is_empty(), "{body}");
        assert_eq!(listed(&with("r10", "r10"), &with("r11", "r11")), [""; 0], "{body}");
    }
}

#[test]
fn arguments_that_all_shift_are_listed_once() {
    let body = |first: usize| {
        let opcodes = ["add", "and", "or", "shl", "xor"].into_iter().zip(first..);
        let lines = opcodes.map(|(opcode, it)| format!("{opcode} r30 r30 r1.{it}<0;1,0>:d"));
        Vec::from_iter(lines).join(";;")
    };
    let difference = kernels(&body(2), &body(3), Detail::Real);
    assert_eq!((difference.removed, difference.repeated), (1, 4), "{:#?}", difference.details);
    assert!(difference.details[1].ends_with("and likewise in 4 more"));
    assert_eq!(kernels(&body(2), &body(3), Detail::Exact).details.len(), 10);
}

#[test]
fn an_outline_gains_one_line_for_one_instruction() {
    let [old, mut new] = ["", "nop;;"].map(|extra| {
        let body = format!("{extra} (W&f0.0) jmpi on;; mov r30 1:w;; on:;; {STORE};; {END}");
        outline(Version::new(&assemble(&body)), Generation::Xe2).unwrap()
    });
    assert_eq!(new.remove(0), "  nop");
    assert_eq!(old, new);
}

#[test]
fn any_bytes_can_be_compared() {
    let mut random = fastrand::Rng::with_seed(1);
    for &generation in Generation::ALL {
        let mut samples = crate::samples::samples(generation, 1);
        let old = samples.concat();
        random.shuffle(&mut samples);
        let new = &samples.concat()[..random.usize(..old.len())];
        for detail in [Detail::Real, Detail::Exact] {
            let same = compare(Version::new(&old), Version::new(&old), generation, detail).unwrap();
            assert_eq!(same.details, [""; 0]);
            let other = compare(Version::new(&old), Version::new(new), generation, detail).unwrap();
            assert!(other.removed > 0);
        }
        outline(Version::new(new), generation).unwrap();
    }
}

#[test]
fn a_vertical_predicate_depends_on_both_flags() {
    let [old, new] = ["f1.0", "f1.1"].map(|flag| {
        let source = format!(
            "cmp (8|M0) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 1:w
             cmp (8|M0) (gt){flag} null<1>:d r1.0<8;8,1>:d 2:w
             (f0.0.anyv) mov (8|M0) r127.0<1>:d 3:w
             send (8|M0) null r127 0x27 0x02000010 {{EOT}}"
        );
        crate::support::assemble(Generation::Gen9, &source)
    });
    let difference =
        compare(Version::new(&old), Version::new(&new), Generation::Gen9, Detail::Real).unwrap();
    assert_eq!(difference.offsets[1], [0x10, 0x20], "{difference}");
}
