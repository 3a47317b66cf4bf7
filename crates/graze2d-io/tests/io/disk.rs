use std::fs;

use graze2d_io::{Art, Colliders, MAX_FILE_BYTES, ReadOptions};

use crate::assert_refused;

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.json");
    fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_refused(Colliders::open(&path), &["huge.json", "256 MiB"]);
    assert_refused(Art::open(&path, &ReadOptions::new()), &["huge.json", "256 MiB"]);
}

#[test]
fn a_write_replaces_the_file_and_never_touches_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let [path, old] = ["out", "old"].map(|name| folder.path().join(name));
    fs::write(&path, "old").unwrap();
    fs::hard_link(&path, &old).unwrap();
    Colliders::new().save(&path).unwrap();
    assert_eq!(
        [&path, &old].map(|file| fs::read_to_string(file).unwrap()),
        [Colliders::new().to_json(), "old".into()]
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_refused(
        Colliders::new().save(folder.path().join("none/out")),
        &["none/out", "cannot write"],
    );
}

#[cfg(unix)]
#[test]
fn a_write_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["out", "link"].map(|name| folder.path().join(name));
    symlink("out", &link).unwrap();
    Colliders::new().save(&link).unwrap();
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    Colliders::new().save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&path).unwrap(), Colliders::new().to_json());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
