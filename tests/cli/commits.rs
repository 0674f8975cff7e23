//! `diff --rev`, `check --since`, and `textconv` under git.

use crate::sandbox::Sandbox;

const PACK: &str = "vp/igvpkrn_demo.c";

/// A repository whose one commit has `sum.isa`, and a pack with its header and patch pack in `vp/`.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("git init -q && git config user.name Ann && git config user.email ann@example.org \
        && cp -R corpora/pack vp && rm vp/*.bin && printf 'corpora\\nblend.isa\\n*.out\\n' > .gitignore");
    commit(&sandbox, "true");
    sandbox
}

fn commit(sandbox: &Sandbox, script: &str) {
    sandbox.ok(&format!("{script} && git add -A && git commit -qm Change"));
}

fn change_a_member(sandbox: &Sandbox) {
    sandbox.ok(&format!(
        "isakit pack extract {PACK} --member Csc -o csc.out && head -c 16 csc.out > first.out \
        && cat csc.out first.out > longer.out \
        && isakit pack replace {PACK} --member Csc --with longer.out --in-place --force"
    ));
}

#[test]
#[ignore = "needs git"]
fn a_commit_is_read_with_its_own_header() {
    let sandbox = repository();
    change_a_member(&sandbox);
    commit(&sandbox, "true");
    commit(&sandbox, "sed -i s/Csc/Colour/ vp/vpkrnheader.h");
    for script in ["isakit diff --rev HEAD~", "cd vp && isakit diff --rev HEAD~2..HEAD~ ."] {
        let printed = sandbox.exits(1, script).stdout;
        assert!(printed.starts_with(PACK) && printed.contains("member Csc: changed"), "{printed}");
    }
    let line = sandbox.exits(1, "isakit diff --rev HEAD~ --json").stdout;
    assert!(line.contains(&format!(r#""path":"{PACK}""#)), "{line}");
    assert_eq!(sandbox.ok("isakit diff --rev HEAD~ sum.isa").stdout, "");
    assert_eq!(sandbox.ok("isakit diff --rev HEAD~...").stdout, "");
    assert!(sandbox.exits(1, "isakit diff --rev HEAD~2").stdout.contains("object added"));
}

#[test]
#[ignore = "needs git"]
fn an_unchanged_source_is_compared_when_its_header_changed() {
    let sandbox = repository();
    commit(
        &sandbox,
        "mkdir src inc && (echo '#include \"../inc/k.h\"'; echo 'const unsigned char K[] = {'; \
        od -An -v -tu1 sum.isa | sed 's/[0-9][0-9]*/&,/g'; echo '};') > 'src/-k 1.c' \
        && echo '#define K_SIZE 6927' > inc/k.h",
    );
    commit(&sandbox, "echo '#define K_SIZE 6000' > inc/k.h");
    let printed = sandbox.exits(1, "isakit diff --rev HEAD").stdout;
    assert!(printed.contains("src/-k 1.c") && printed.contains("6000"), "{printed}");
}

#[test]
#[ignore = "needs git"]
fn what_the_history_lacks_is_not_passed() {
    let sandbox = repository();
    commit(&sandbox, "cp blend.isa sum.isa");
    sandbox.ok("git clone -q --depth 1 \"file://$PWD\" shallow.out");
    sandbox.refuses("cd shallow.out && isakit diff --rev HEAD", "lacks the commit's parent");
    sandbox.ok("rm -f .git/objects/$(git rev-parse HEAD~:sum.isa | sed 's,..,&/,')");
    sandbox.refuses("isakit diff --rev HEAD", "sum.isa: it is not compared");
    sandbox.refuses("isakit check --since HEAD~", "sum.isa: it is not compared");
}

#[test]
#[ignore = "needs git"]
fn revisions_and_paths_stay_text() {
    let sandbox = repository();
    for command in ["diff --rev", "check --since"] {
        sandbox.refuses(&format!("isakit {command}=--output=made"), "knows no commit");
        sandbox.refuses(&format!("isakit {command} HEAD ':(glob)*'"), "git has no file at");
        sandbox.refuses(&format!("isakit {command} HEAD .."), "outside the work tree");
    }
    assert!(!sandbox.path("made").exists());
    sandbox.refuses("rm -rf .git && isakit diff --rev HEAD", "git");
}

#[test]
#[ignore = "needs git"]
fn only_new_findings_fail() {
    let sandbox = repository();
    commit(&sandbox, "cp corpora/unsound/duplicate_kernel.isa old.isa");
    sandbox.exits(1, "isakit check old.isa");
    assert_eq!(sandbox.ok("isakit check --since HEAD").stdout, "");
    assert_eq!(sandbox.ok("git mv old.isa moved.isa && isakit check --since HEAD").stdout, "");
    assert!(sandbox.exits(1, "isakit check --since HEAD~").stdout.starts_with("moved.isa"));

    sandbox.ok("cp corpora/valid/build_path.isa new.isa");
    let printed = sandbox.exits(1, "isakit check --since HEAD").stdout;
    assert!(printed.contains("new.isa: warning") && !printed.contains("moved.isa"), "{printed}");
    sandbox.ok("isakit check --since HEAD vp && isakit check --since HEAD .gitignore");

    // The pack is as it was, and its header no longer fits it.
    sandbox.ok("sed -i 's/KERNELS 6/KERNELS 7/' vp/vpkrnheader.h");
    assert!(sandbox.exits(1, "isakit check --since HEAD vp").stdout.contains(PACK));
}

#[test]
#[ignore = "needs git"]
fn git_names_a_packs_members_alike_on_both_sides() {
    let sandbox = repository();
    change_a_member(&sandbox);
    let patch = sandbox.ok(&format!(
        "git config diff.isakit.textconv 'isakit textconv --' \
        && echo '*.c diff=isakit' > .git/info/attributes && git diff -U0 {PACK}"
    ));
    let patch = patch.stdout;
    assert!(patch.contains("\n-  Csc: ") && patch.contains("\n+  Csc: "), "{patch}");
    assert!(!patch.contains("\n-  slot") && !patch.contains("\n+  Blend"), "{patch}");
}

#[test]
#[ignore = "needs git"]
fn a_length_in_a_header_is_compared_whatever_its_name() {
    let sandbox = repository();
    commit(
        &sandbox,
        "isakit embed sum.isa --name K --convention media-sdk -o k.c \
        && sed -i 's/6927/N/; 1i #include \"k.h\"' k.c && echo '#define N 6927' > k.h",
    );
    commit(&sandbox, "echo '#define N 6000' > k.h");
    assert!(sandbox.exits(1, "isakit diff --rev HEAD").stdout.contains("6927 -> 6000"));
}
