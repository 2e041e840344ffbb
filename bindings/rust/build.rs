//! Compiles libpace25519 as its makefile does, from the same list of sources and flags.
//! The profile has no effect on it, so a debug build runs the code of a release build.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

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

/// One at a time, since each source is told its own name.
fn compile(group: &cc::Build, file: &str) -> Vec<PathBuf> {
    let path = Path::new(TREE).join(file);
    let name = path.file_stem().and_then(|stem| stem.to_str());
    let mut build = group.clone();
    build.define("SOURCE_NAME", name).file(&path);
    build.compile_intermediates()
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
    let jobs = env::var("NUM_JOBS").map_or(1, |text| text.parse().unwrap_or(1));
    let mut archive = compiler();
    for group in list("GROUPS") {
        if !list(&format!("{group}_NEEDS")).all(|name| macros.contains(name)) {
            continue;
        }
        let own = list(&format!("{group}_FLAGS"));
        let namespace = format!("pace25519_internal_{group}_##name");
        let mut build = compiler();
        build
            .out_dir(out.join(group))
            .flags(&flags)
            .flags(own.map(|flag| flag.replace("-Isrc/", &format!("-I{TREE}/src/"))))
            .define("CRYPTO_NAMESPACE(name)", namespace.as_str());
        let files: Vec<&str> = list(&format!("{group}_SOURCES")).collect();
        for at_once in files.chunks(jobs) {
            thread::scope(|scope| {
                let build = &build;
                let start = |file| scope.spawn(move || compile(build, file));
                for running in at_once.iter().copied().map(start).collect::<Vec<_>>() {
                    archive.objects(running.join().expect("the compiler has said why"));
                }
            });
        }
    }
    archive.compile("pace25519");
}
