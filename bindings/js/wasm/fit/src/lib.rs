//! The module of the entry point `graze2d/fit`.

bridge::export! {
    graze2d_flat::fit::Fitter:

    fit(size, rgba, settings);
}
