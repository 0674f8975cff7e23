//! Shell completions and man pages.

use std::fs;

use crate::sandbox::Sandbox;

#[test]
fn bash_completes_commands_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit completions BASH > isakit.bash");
    let offers = |words: &str| {
        let script = format!(
            "source isakit.bash; COMP_WORDS=(isakit {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _isakit isakit \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        sandbox.write("ask.bash", script);
        sandbox.ok("bash ask.bash").stdout
    };
    assert_eq!(offers("tex"), "textconv\n");
    assert_eq!(offers("gen rep"), "replace\n");
    assert_eq!(offers("attr set --in-"), "--in-place\n");
}

#[test]
fn every_shell_gets_a_script() {
    let sandbox = Sandbox::new();
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.ok(&format!("isakit completions {shell}")).stdout.contains("to-version"));
    }
    sandbox.refuses("isakit completions csh", "possible values");
}

#[test]
fn a_man_page_has_the_flags_and_the_examples() {
    let sandbox = Sandbox::new();
    let page = sandbox.ok("isakit man gen replace").stdout;
    for part in
        [".TH isakit-gen-replace 1", r"\-\-with <BIN>", ".SH EXAMPLES\n.nf\n  isakit gen replace"]
    {
        assert!(page.contains(part), "{part}\n{page}");
    }
    sandbox.refuses("isakit man --dir -", "--dir needs a folder");
    sandbox.refuses("isakit man gen swap", "`gen` has no command `swap`");
}

#[test]
fn a_command_describes_itself_as_the_list_of_commands_does() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("isakit --help").stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let listed: Vec<_> = listed.take_while(|line| !line.starts_with("  help")).collect();
    assert!(listed.len() > 20);
    for (name, about) in listed.iter().map(|line| line.trim().split_once(' ').unwrap()) {
        let own = sandbox.ok(&format!("isakit {name} --help")).stdout;
        assert_eq!(own.lines().next(), Some(about.trim()), "{name}");
    }
}

#[test]
fn every_page_that_another_names_is_written() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit man --dir man/man1");
    let mut named = 0;
    for entry in fs::read_dir(sandbox.path("man/man1")).unwrap() {
        let page = fs::read_to_string(entry.unwrap().path()).unwrap().replace(r"\-", "-");
        for name in page.lines().filter_map(|line| line.strip_suffix("(1)")) {
            assert!(sandbox.path(&format!("man/man1/{name}.1")).is_file(), "{name}");
            named += 1;
        }
    }
    assert!(named > 40, "{named}");
}
