//! `--against` passes only on a comparison that means something.

use super::{patch, sandbox};

const LAUNCH: &str = "--threads 2x2 --arg 0=gray:16x4 --arg 1=gray:16x4 --arg 2=40";

#[test]
fn a_patch_that_no_thread_reaches_does_not_pass() {
    let sandbox = sandbox();
    let branch = "s/LOC 4/.decl p v_type=P num_elts=1\\ncmp.lt (M1, 1) p %thread_x(0,0)<0;1,0> 0x20:uw\\n\
                  (p) jmp (M1, 1) skip\\nmov (M1, 1) pixels(0,0)<1> VALUE\\nskip:/";
    patch(&sandbox, &branch.replace("VALUE", "0x1:uw"), "a.isa");
    patch(&sandbox, &branch.replace("VALUE", "0x1:ud"), "b.isa");
    let command = format!("isakit run a.isa --against b.isa {LAUNCH}");
    sandbox.refuses(&command, "no thread ran 2 of the 2 instructions that differ");
    // Only the second core's threads get there.
    sandbox.ok(&format!("{} --cores 2", command.replace("2x2", "40x1")));
}

#[test]
fn every_instruction_that_differs_must_run() {
    let sandbox = sandbox();
    let never = "s/LOC 4/.decl p v_type=P num_elts=1\\n.decl x v_type=G type=uw num_elts=1\\n\
                 cmp.lt (M1, 1) p %thread_x(0,0)<0;1,0> 0x20:uw\\n\
                 (!p) mov (M1, 1) pixels(0,1)<1> 0x5:uw\\n(p) jmp (M1, 1) skip\\n\
                 mov (M1, 1) x(0,0)<1> 0x1:uw\\nmov (M1, 1) pixels(0,0)<1> x(0,0)<0;1,0>\\nskip:/";
    patch(&sandbox, never, "a.isa");
    let against = |change: &str| {
        format!(
            "isakit dis a.isa | sed '{change}' | isakit asm - -o b.isa && ! cmp -s a.isa b.isa \
             && isakit run a.isa --against b.isa {LAUNCH}"
        )
    };
    for unreached in [
        "s/0x3:uw/0x3:ud/; s/x(0,0)<1> 0x1:uw/x(0,0)<1> 0x2:uw/",
        "s/0x5:uw/0x6:uw/",
        "/decl x /s/type=uw/type=ub/",
        "/x(0,0)<1> 0x1:uw/{h;d}; /pixels(0,0)<1> x/G",
    ] {
        sandbox.refuses(&against(unreached), "no thread ran");
    }
    for harmless in
        ["s/pixels/picture/g", "s/^.decl amount/.decl y v_type=G type=b num_elts=1\\n&/"]
    {
        sandbox.ok(&against(harmless));
    }
}

#[test]
fn a_lost_initialisation_shows() {
    let sandbox = sandbox();
    let add = "add (M1, 1) pixels(0,0)<1> pixels(0,0)<0;1,0> x(0,0)<0;1,0>";
    for (clear, usage) in [
        ("mov (M1, 1) x(0,0)<1> 0x0:uw", add.to_owned()),
        ("setp (M1_NM, 1) p 0x0:uw", "(p) mov (M1, 1) pixels(0,0)<1> 0x0:uw".to_owned()),
        (
            "mov (M1, 16) x(0,0)<1> 0x0:uw\\noword_st (1) %slm 0x0:ud x.0",
            format!("oword_ld (1) %slm 0x0:ud x.0\\n{add}"),
        ),
    ] {
        let declarations = ".kernel_attr SLMSize=1\\n.decl x v_type=G type=ub num_elts=16\\n\
                            .decl p v_type=P num_elts=1";
        patch(&sandbox, &format!("s/LOC 4/{declarations}\\n{clear}\\n{usage}/"), "kept.isa");
        patch(&sandbox, &format!("s/LOC 4/{declarations}\\n{usage}/"), "lost.isa");
        sandbox.exits(1, &format!("isakit run lost.isa --against kept.isa {LAUNCH}"));

        // A new variable leaves the noise of the others alone.
        let extra = ".decl y v_type=G type=ud num_elts=3";
        patch(&sandbox, &format!("s/LOC 4/{extra}\\n{declarations}\\n{usage}/"), "moved.isa");
        sandbox.ok(&format!("isakit run lost.isa --against moved.isa {LAUNCH}"));
    }
}
