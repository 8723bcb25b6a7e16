//! Lua 5.4, unchanged, from the `lua-src` crate: it has no errors, and what glassc makes of it runs
//! a script.

use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect;
use serde_json::Value;

use crate::support::qemu::RV64;
use crate::support::{Folder, GLASSC, Outcome, repository};

const DRIVER: &str = r#"
#include <stdio.h>
#include "lauxlib.h"
#include "lualib.h"

int main(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    int has_failed = luaL_dofile(lua, "script.lua");
    if (has_failed) fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    lua_close(lua);
    return has_failed;
}
"#;

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

/// The crate has no function that tells where its sources are, so Cargo is asked.
fn lua_folder() -> PathBuf {
    let arguments = "metadata --format-version 1 --offline --filter-platform host-tuple";
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository("")).args(arguments.split(' '));
    let metadata = Outcome::of(&mut cargo, b"").success();
    let metadata: Value = serde_json::from_str(&metadata).unwrap();

    let packages = metadata["packages"].as_array().unwrap();
    let package = packages
        .iter()
        .find(|package| package["name"] == "lua-src")
        .unwrap();
    let manifest = Path::new(package["manifest_path"].as_str().unwrap());

    let is_our_version = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("lua-5.4")
    };
    files_in(manifest.parent().unwrap())
        .find(is_our_version)
        .unwrap()
}

#[test]
fn lua_compiles_and_runs_a_script() {
    let lua = lua_folder();
    let folder = Folder::with(&[
        ("driver.c", DRIVER),
        ("script.lua", include_str!("script.lua")),
    ]);
    let level = std::env::var("GLASSC_LUA_LEVEL").unwrap_or("2".into());
    let sources =
        files_in(&lua).filter(|path| path.extension().is_some_and(|ending| ending == "c"));

    let mut inputs = String::new();
    for (number, source) in sources.chain([folder.path("driver.c")]).enumerate() {
        let mut command = folder.command(GLASSC);
        command
            .args(["compile", "-O", &level, "-o", &format!("{number}.s"), "-I"])
            .args([&lua, &source]);
        Outcome::of(&mut command, b"").success();
        inputs += &format!("{number}.s ");
    }

    if RV64.is_installed() {
        expect![[r#"
            closures	1	10	2	20
            format	   42|ab  |3.142|ff|1e+20|"a\"b"
            patterns	One Two Three	3
            pack	-70000	0.25	12
            numbers	-4	-1	1024.0	4611686018427387904	-9223372036854775808	16.0	中
            sort	10005 10001 9998 9993 9986
            coroutines	1	4	9	done
            pcall	false	plain
            pcall	false	script.lua:43: attempt to get length of a nil value
            overflow	stack overflow
            metatables	200010000	true
            dump	42
        "#]]
        .assert_eq(&RV64.link_and_run(&folder, &inputs, "").success());
    }
}
