//! Compiles libpace25519 as its makefile does, from the same list of sources and flags.
//! The profile has no effect on it, so a debug build runs the code of a release build.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::{env, fs};

/// It links to the project's src/.
const TREE: &str = "tree";

fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build
        .opt_level(3)
        .debug(false)
        .force_frame_pointer(false)
        .inherit_rustflags(false)
        .warnings(false);
    build
}

fn defined_macros() -> HashSet<String> {
    let mut command = compiler().get_compiler().to_command();
    let output = command
        .args(["-dM", "-E", "-x", "c", "/dev/null"])
        .output()
        .expect("pace25519 needs a C compiler");
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| line.split(' ').nth(1).map(String::from))
        .collect()
}

fn main() {
    assert!(
        env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux"),
        "pace25519 runs on Linux only"
    );
    println!("cargo::rerun-if-changed={TREE}/src");

    let text = fs::read_to_string(format!("{TREE}/src/library/units.mk"))
        .expect("pace25519 needs a checkout with symbolic links")
        .replace("\\\n", "");
    let lists: HashMap<&str, Vec<&str>> = text
        .lines()
        .filter_map(|line| line.split_once(" :="))
        .map(|(name, words)| (name, words.split_whitespace().collect()))
        .collect();
    let list = |name: &str| lists.get(name).into_iter().flatten().copied();

    let macros = defined_macros();
    let mut flags: Vec<&str> = macros
        .iter()
        .flat_map(|name| list(&format!("DEFAULT_{name}")))
        .collect();
    flags.sort_unstable();
    flags.extend(list("FIXED_FLAGS"));

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let mut archive = compiler();
    for group in list("GROUPS") {
        if !list(&format!("{group}_NEEDS")).all(|name| macros.contains(name)) {
            continue;
        }
        let own = list(&format!("{group}_FLAGS"));
        let namespace = format!("pace25519_internal_{group}_##name");
        let objects = compiler()
            .out_dir(out.join(group))
            .flags(&flags)
            .flags(own.map(|flag| flag.replace("-Isrc/", &format!("-I{TREE}/src/"))))
            .define("CRYPTO_NAMESPACE(name)", namespace.as_str())
            .files(list(&format!("{group}_SOURCES")).map(|file| format!("{TREE}/{file}")))
            .compile_intermediates();
        archive.objects(objects);
    }
    archive.compile("pace25519");
}
