//! Lists the files of `public/` for the library to embed, so that their hashed names appear in no Rust source.

use std::{env, error::Error, fmt::Write, fs, io, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=public");
    let mut paths = Vec::new();
    list(
        &Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("public"),
        "",
        &mut paths,
    )?;
    paths.sort();

    let mut table = String::from("&[\n");
    for path in paths {
        writeln!(
            table,
            r#"({path:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/public", {path:?}))),"#
        )?;
    }
    table.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), table)?)
}

/// Adds the URL path of every file below `folder`, which is itself served at `prefix`.
fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        let path = format!("{prefix}/{name}");
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &path, paths)?;
        } else {
            paths.push(path);
        }
    }
    Ok(())
}
