//! The module of the entry point `graze2d/files`.

bridge::export! {
    graze2d_flat::files::Files:

    read(bytes);
    release(file);
    contents(file);
    frame(file, name);
    frame_at(file, animation, milliseconds);
}
