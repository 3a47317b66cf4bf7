//! The module of the entry point `graze2d`.

bridge::export! {
    graze2d_flat::Context:

    new_shape(parts);
    release_shape(shape);
    parts(shape);
    reach(shape);
    stretched(shape, scale, tolerance);
    bounds(shape);
    enclosing_circle(shape);
    to_world(pose, point);
    outline(shape, tolerance);
    overlap(a, b);
    overlapping_parts(a, b);
    contains(shape, point);
    distance(a, b);
    contact(a, b);
    shape_ray(shape, from, to);
    shape_sweep(a, motion_a, b, motion_b);
    shape_blocking_sweep(a, move_a, b, move_b);
    winding_number(ring, point);
    sin_cos(angle);
    atan2(y, x);

    new_world(width, height);
    release_world(world);
    periods(world);
    entries(world);
    clear(world);
    clear_motions(world);
    copy_world(to, from);
    state_hash(world);
    save(world);
    load(bytes);
    departed(world);

    insert(world, shape, body);
    remove(world, body);
    refuse_body(world, body);
    place(world, body, pose);
    place_at(world, body, position);
    move_by(world, body, motion);
    move_to(world, body, position);
    turn_to(world, body, angle);
    pose(world, body);
    motion(world, body);
    set(world, body, setting);
    traits(world, body);
    shape(world, body, known);
    reshape_line(world, body, part, points, radius);
    set_part_enabled(world, body, part, on);
    preset_part_enabled(world, body, part, on);
    is_part_enabled(world, body, part);

    place_many(world, bodies, positions, angles);
    move_many(world, bodies, positions, angles);
    read_poses(world, bodies);

    pairs(world);
    part_pairs(world);
    part_pairs_of(world, body);
    set_part_events(world, wanted);
    set_layers_muted(world, a, b, muted);
    step(world);

    at_point(world, filter, point);
    in_rect(world, filter, min, max);
    in_shape(world, filter, shape);
    overlaps_of(world, body);
    nearest(world, filter, point);
    nearest_to(world, filter, shape);
    k_nearest(world, filter, point, k);
    contacts(world, filter, shape);
    contacts_of(world, body);
    fits(world, filter, shape);
    body_fits(world, body, shape);
    push_out(world, filter, shape);
    ray(world, filter, from, to);
    ray_leaving(world, filter, from, to);
    ray_all(world, filter, from, to);
    rays(world, filter, rays);
    sweep(world, filter, shape, motion);
    sweep_all(world, filter, shape, motion);
    blocking_sweep(world, filter, shape, by);

    questions();

    cast_bullets(world, filter, bullets);
    cast_pool(world, pool);

    slide(world, filter, mover, slide);
    apply_slide(world, body);
    separate(world, crowd);

    insert_tiles(world, size, cell_size, shapes, tiles, body);
    grid(world, body);
    tile(world, body, cell);
    set_tile(world, body, cell, tile);

    insert_terrain(world, ground, cell_size, body);
    carve(world, body, brush);
    fill(world, body, brush);
    cut(world, body, brush);
    is_solid(world, body, pixel);
    read_alpha(world, body, corner, size);

    forget_names();
}

// These two leave the last reply as it is, since they are called before it has been read.

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn has_questions() -> bool {
    BRIDGE.with_borrow(|bridge| bridge.state.has_questions())
}

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn part_name(number: u32) -> Option<String> {
    BRIDGE.with_borrow(|bridge| bridge.state.name(number).map(String::from))
}
