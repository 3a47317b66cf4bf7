//! Tiles are compiled with no check of their rings, so these tests make that check.

use super::*;
use crate::math::{Motion, Pose};
use crate::narrow_phase::api::contains;
use crate::shape::CompiledShape;
use fastrand::Rng;

#[track_caller]
fn check_rings(terrain: &Terrain) -> usize {
    let ([across, down], mut holes) = (terrain.lattice.tiles(), 0);
    for cell in (0..down).flat_map(|y| (0..across).map(move |x| [x, y])) {
        let Some(tile) = terrain.map.entry(cell).1 else { continue };
        let checked = Shape::new(tile.parts()).unwrap();
        let edges = |shape: &CompiledShape| {
            Vec::from_iter(shape.parts.iter().flat_map(|part| shape.edges_of(part)))
        };
        assert_eq!(edges(tile.shape()), edges(checked.compiled()), "the winding");
        assert!(checked.compiled().parts.iter().all(|part| !part.has_touching_rings));
        let window = terrain.lattice.window(cell);
        for sample in (1..window.last[1]).flat_map(|y| (1..window.last[0]).map(move |x| [x, y])) {
            let point = sample.map(|at| at as f32 * terrain.cell_size);
            let is_inside = contains(checked.at([0.0; 2]).unwrap(), point).unwrap().is_some();
            assert_eq!(is_inside, tile.samples().is_solid(sample), "{sample:?} of {cell:?}");
        }
        let mut rings = 0;
        contour::each_ring(tile.samples(), &window, |_| rings += 1);
        holes += rings - checked.parts().len();
    }
    holes
}

#[test]
fn noise_gives_sound_rings() {
    let (rng, mut holes) = (&mut Rng::with_seed(1), 0);
    for _ in 0..60 {
        let (size, share) = ([0; 2].map(|_| rng.u32(1..70)), rng.f32());
        let alphas =
            [[0, 255], [127, 128], [rng.u8(..128), rng.u8(128..)], [0, 128]][rng.usize(..4)];
        let pixels =
            Vec::from_iter((0..size[0] * size[1]).map(|_| alphas[usize::from(rng.f32() < share)]));
        let alpha = |x: u32, y: u32| pixels[(y * size[0] + x) as usize];
        holes += check_rings(
            &Terrain::from_alpha(size, [1.0, 0.3, 1e-6][rng.usize(..3)], alpha).unwrap(),
        );
    }
    assert!(holes > 1000, "{holes}");
}

#[test]
fn slivers_on_the_samples_give_sound_rings() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..2000 {
        let mut terrain = Terrain::new([70, 63], 1.0).unwrap();
        for _ in 0..40 {
            let mut number = |most: u32| {
                rng.u32(..2 * most) as f32 * 0.5 + [0.0, 0.0, 0.003, 0.03][rng.usize(..4)]
            };
            let (at, by) = ([number(70), number(63)], [number(40) - 20.0, number(3) - 1.0]);
            let part = [
                Part::circle([0.0; 2], number(9)),
                Part::rect([0.0; 2], [number(40) + 0.01, number(2) + 0.01]),
            ];
            let shape = Shape::new([part[rng.usize(..2)].clone()]).unwrap();
            let angle = [0.0, 1e-4, core::f32::consts::FRAC_PI_4, rng.f32()][rng.usize(..4)];
            let motion = if rng.bool() { Motion::new(by) } else { Motion::NONE };
            let brush = Brush::swept(shape.at(Pose::new(at).with_angle(angle)).unwrap(), motion);
            if rng.bool() { terrain.carve(brush) } else { terrain.fill(brush) }.unwrap();
        }
        check_rings(&terrain);
    }
}
