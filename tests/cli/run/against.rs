//! `--against`

use serde_json::json;

use super::{json, patch, sandbox};

const RANDOM: &str = "--threads 2x2 --arg 0=gray:16x4 --arg 1=gray:16x4";

#[test]
fn a_difference_has_its_count_its_box_and_its_first_pixels() {
    let sandbox = sandbox();
    patch(&sandbox, "s/add.sat/add/", "new.isa");
    let mut pixels = [0; 64];
    (pixels[16 + 9], pixels[2 * 16 + 3], pixels[3 * 16 + 5]) = (250, 255, 246);
    sandbox.write("in.raw", pixels);
    let line = json(
        &sandbox,
        1,
        "isakit run new.isa --against old.isa --threads 2x2 --arg 0=gray:16x4:in.raw --arg 1=gray:16x4 --arg 2=10 --save 1=out.raw",
    );
    let wrapped = |x, y, value| json!({"x": x, "y": y, "value": [value], "against": [255]});
    let expected = json!([{
        "plane": "pixels",
        "count": 3,
        "total": 64,
        "box": {"left": 3, "top": 1, "right": 9, "bottom": 3},
        "largest": 255,
        "first": [wrapped(9, 1, 4), wrapped(3, 2, 9), wrapped(5, 3, 0)],
    }]);
    assert_eq!(line["verdict"], "different");
    assert_eq!(line["surfaces"][0]["differences"], json!([]));
    assert_eq!(line["surfaces"][1]["differences"], expected);
    assert_eq!(sandbox.read("out.raw"), pixels.map(|pixel| pixel.wrapping_add(10)));
}

#[test]
fn chroma_and_buffers_are_counted_in_their_own_units() {
    let sandbox = sandbox();
    patch(&sandbox, "/media_st/d", "idle.isa");
    patch(&sandbox, "s/target 0/target 1/", "chroma.isa");
    patch(&sandbox, "s/media_st.*/oword_st (1) target 0x2:ud pixels.0/", "buffer.isa");
    sandbox.write("zeros", [0; 192]);
    let difference = |file: &str, target: &str| {
        let command = format!(
            "isakit run {file} --against idle.isa --threads 1x1 --arg 0=gray:16x4:in.raw --arg 1={target}:zeros --arg 2=1"
        );
        let line = json(&sandbox, 1, &command);
        let it = &line["surfaces"][1]["differences"][0];
        json!([it["plane"], it["count"], it["total"], it["box"]["right"], it["first"][0]])
    };
    let first = json!({"x": 0, "y": 0, "value": [0x0501, 0x0d09], "against": [0, 0]});
    assert_eq!(difference("chroma.isa", "p010:16x4"), json!(["chroma", 4, 16, 1, first]));
    let first = json!({"x": 32, "y": 0, "value": [1], "against": [0]});
    assert_eq!(difference("buffer.isa", "buffer:192"), json!(["bytes", 16, 192, 47, first]));
}

#[test]
fn both_kernels_get_the_same_random_input() {
    let sandbox = sandbox();
    sandbox.ok("isakit rewrite old.isa --to-version 4.1 -o new.isa");
    let command = format!(
        "isakit run new.isa --against old.isa {RANDOM} --seed 7 --save 0=a.raw --save 1=b.raw"
    );
    let line = json(&sandbox, 0, &command);
    assert_eq!(line["verdict"], "same");
    let amount: u8 = line["picked"][0]["value"].as_str().unwrap().parse().unwrap();
    let expected = sandbox.read("a.raw").into_iter().map(|pixel| pixel.saturating_add(amount));
    assert_eq!(sandbox.read("b.raw"), Vec::from_iter(expected));
}

#[test]
fn kernels_that_write_nothing_are_not_called_the_same() {
    let sandbox = sandbox();
    patch(&sandbox, "/media_st/d", "idle.isa");
    let command = format!("isakit run idle.isa --against idle.isa {RANDOM}");
    sandbox.refuses(&command, "neither kernel wrote a byte");
    assert_eq!(json(&sandbox, 2, &command)["verdict"], "nothing-written");
    sandbox.exits(1, &format!("isakit run idle.isa --against old.isa {RANDOM}"));
}

#[test]
fn an_output_that_starts_as_the_result_hides_no_idle_kernel() {
    let sandbox = sandbox();
    patch(&sandbox, "/media_st/d", "idle.isa");
    let launch = "--threads 2x2 --arg 0=gray:16x4:in.raw --arg 1=gray:16x4:in.raw --arg 2=0";
    sandbox.refuses(
        &format!("isakit run old.isa --against idle.isa {launch}"),
        "idle.isa: brighten wrote no byte",
    );
    let outcome = sandbox.ok(&format!("isakit run old.isa --against old.isa {launch}"));
    assert!(outcome.stdout.contains("the same") && outcome.stderr.contains("proves little"));
}

#[test]
fn a_fault_in_either_kernel_is_no_pass() {
    let sandbox = sandbox();
    patch(&sandbox, "/media_ld/d", "bad.isa");
    let command =
        format!("isakit run old.isa --against bad.isa {RANDOM} --check-unwritten --save 1=out.raw");
    let line = json(&sandbox, 1, &command);
    assert_eq!((&line["verdict"], &line["fault"]), (&json!("fault"), &json!(null)));
    assert_eq!(line["against"]["fault"]["kind"], "unwritten");
    assert!(sandbox.exits(1, &command).stderr.contains("bad.isa: fault"));
    assert!(!sandbox.path("out.raw").exists());
}

#[test]
fn inputs_must_match() {
    let sandbox = sandbox();
    for (script, cause) in [
        ("/input amount/d", "old.isa has 3 inputs, and new.isa has 2"),
        ("s/type=uw/type=ud/; s/size=2/size=4/", "type uw in old.isa, and 1 number of type ud"),
        ("s/type=uw/type=hf/", "type hf in new.isa"),
    ] {
        patch(&sandbox, script, "new.isa");
        sandbox.refuses(&format!("isakit run old.isa --against new.isa {RANDOM}"), cause);
    }
}

#[test]
fn the_other_kernel_can_be_anywhere() {
    let sandbox = sandbox();
    patch(&sandbox, "s/add.sat/add/; s/\"brighten\"/\"wrap\"/", "wrap.isa");
    sandbox.ok("(echo; cat old.isa wrap.isa) > two.bin; isakit merge old.isa wrap.isa -o both.isa");
    for (status, files) in [
        (0, "old.isa --against both.isa"),
        (0, "two.bin --object 0 --against old.isa"),
        (0, "two.bin --object 1 --against two.bin"),
        (1, "two.bin --object 1 --against two.bin --against-object 0"),
        (1, "both.isa --kernel wrap --against both.isa --against-kernel brighten"),
        (2, "both.isa --kernel wrap --against old.isa"),
    ] {
        sandbox.exits(status, &format!("isakit run {files} {RANDOM} --arg 2=200"));
    }
}
