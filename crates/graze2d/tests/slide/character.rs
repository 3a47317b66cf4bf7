//! Floors, walls, ceilings, slopes, snapping and steps.

use crate::{Stage, assert_near, block, body, ground, heroes, square, walk};
use graze2d::{Body, Part, Slide, Vec2};

/// A slope that rises to the right from the origin.
fn slope(rise: f32) -> Body {
    body(Part::polygon([[0.0, 0.0], [100.0, 0.0], [100.0, 100.0 * rise]]))
}

#[test]
fn floors_walls_and_ceilings_are_told_apart() {
    let room = [ground(), block([20.0, 0.0], [30.0, 40.0]), block([-50.0, 40.0], [50.0, 50.0])];
    for hero in heroes() {
        let mut stage = Stage::new(hero, [0.0, 5.0], room.clone());
        for (by, wanted) in [
            ([1.0, -1.0], [false, false, false]),
            ([1.0, -9.0], [true, false, false]),
            ([0.0, 0.0], [true, false, false]),
            ([30.0, -1.0], [true, true, false]),
            ([1.0, 3.0], [false, true, false]),
            ([-1.0, 50.0], [false, false, true]),
        ] {
            let slid = stage.slide(walk(by));
            let found =
                [slid.floor(), slid.wall(), slid.ceiling()].map(|hit| hit.map(|hit| hit.body));
            assert_eq!(found, [0, 1, 2].map(|at| wanted[at].then_some(stage.bodies[at])), "{by:?}");
        }
    }
}

#[test]
fn up_may_be_any_direction() {
    let mut stage = Stage::new(square(), [0.0, -30.0], [ground()]);
    assert!(stage.slide(Slide::new([1.0, 20.0]).with_up([0.0, -3.0])).floor().is_some());
    assert!(stage.slide(Slide::new([1.0, 1.0]).with_up([1.0, 0.0])).wall().is_some());
}

#[test]
fn it_stands_still_on_a_slope_and_keeps_its_speed_across_it() {
    for (hero, rise) in
        heroes().into_iter().flat_map(|hero| [0.3, 1.0].map(|rise| (hero.clone(), rise)))
    {
        let mut stage = Stage::new(hero, [30.0, 60.0], [slope(rise)]);
        let rest = stage.slide(walk([0.0, -99.0])).position();
        for _ in 0..500 {
            let slid = stage.slide(walk([0.0, -0.5]).with_snap(2.0));
            assert!(slid.floor().is_some() && slid.next_move() == Vec2::ZERO);
        }
        assert_near(stage.position(), [30.0, rest.y]);
        assert_near(stage.slide(walk([10.0, -0.5])).position(), [40.0, rest.y + 10.0 * rise]);
    }
}

#[test]
fn a_slope_past_the_limit_is_a_wall() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [-10.0, 0.0], [ground(), slope(1.5)]);
        for _ in 0..30 {
            assert!(stage.slide(walk([2.0, -0.5]).with_step(3.0)).floor().is_some());
        }
        let slid = stage.slide(walk([2.0, -0.5]));
        assert!(slid.wall().is_some() && slid.position().y < 0.01, "{slid:?}");
        assert!(stage.slide(walk([2.0, -0.5]).with_max_slope(1.0)).position().y > 2.9);
    }
}

#[test]
fn it_slips_down_a_slope_past_the_limit_even_when_walking_into_it() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [20.0, 45.0], [ground(), slope(1.5)]);
        let airborne =
            (0..99).take_while(|_| stage.slide(walk([3.0, -2.0])).floor().is_none()).count();
        assert!(airborne < 40 && stage.position().y < 0.01, "{:?}", stage.position());
    }
}

#[test]
fn snapping_keeps_it_on_a_slope_but_not_in_a_jump_or_over_a_cliff() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [80.0, 90.0], [slope(0.5)]);
        let rest = stage.slide(walk([0.0, -99.0])).position();
        let slid = stage.slide(walk([-4.0, -0.1]).with_snap(3.0));
        assert!(slid.floor().is_some());
        assert_near(slid.position(), [76.0, rest.y - 2.0]);

        assert!(stage.slide(walk([0.0, 1.0]).with_snap(3.0)).floor().is_none());
        assert!(stage.slide(walk([0.0, -0.1]).with_snap(3.0)).floor().is_none());
        assert!(stage.slide(walk([0.0, -2.0])).floor().is_some());
        assert!(stage.slide(walk([-10.0, -0.1]).with_snap(3.0)).floor().is_none());
    }
}

#[test]
fn it_walks_up_and_down_stairs_at_any_speed() {
    let stairs =
        (0..5).map(|at| at as f32).map(|at| block([at * 10.0, 0.0], [90.0, at * 3.0 + 3.0]));
    for hero in heroes() {
        for speed in [0.05, 0.5, 2.0, 10.0, 35.0] {
            let mut stage =
                Stage::new(hero.clone(), [-10.0, 0.0], stairs.clone().chain([ground()]));
            for (way, end) in [(1.0, [60.0, 15.0]), (-1.0, [-10.0, 0.0])] {
                for _ in 0..(70.0f32 / speed).round() as u32 {
                    let slid =
                        stage.slide(walk([way * speed, -0.3]).with_step(3.0).with_snap(15.0));
                    assert!(
                        slid.floor().is_some() && slid.wall().is_none(),
                        "{hero:?} at {speed}: {slid:?}"
                    );
                }
                assert!(
                    (stage.position() - end.into()).length() < 0.1,
                    "{hero:?} at {speed}: {:?}",
                    stage.position()
                );
            }
        }
    }
}

#[test]
fn a_ledge_higher_than_a_step_is_a_wall() {
    for hero in heroes() {
        for (height, speed) in [(3.2, 0.5), (3.2, 9.0), (5.0, 0.5), (5.0, 9.0)] {
            let mut stage =
                Stage::new(hero.clone(), [-10.0, 0.0], [ground(), block([0.0; 2], [50.0, height])]);
            let slid =
                (0..40).map(|_| stage.slide(walk([speed, -0.3]).with_step(3.0))).last().unwrap();
            assert!(slid.position().y < 0.01 && slid.wall().is_some(), "{hero:?}: {slid:?}");
        }
    }
}

#[test]
fn it_takes_no_step_without_headroom_or_in_the_air() {
    let ledge = || block([0.0; 2], [50.0, 3.0]);
    let mut low =
        Stage::new(square(), [-10.0, 0.0], [ground(), ledge(), block([-50.0, 10.0], [50.0, 20.0])]);
    assert_near(low.slide(walk([20.0, -0.3]).with_step(4.0)).position(), [-4.0, 0.0]);
    let mut falling = Stage::new(square(), [-10.0, 1.0], [ledge()]);
    assert_near(falling.slide(walk([20.0, -0.5]).with_step(4.0)).position(), [-4.0, 0.5]);
}

#[test]
fn a_jump_along_a_wall_keeps_its_height() {
    for hero in heroes() {
        let mut stage = Stage::new(hero, [-4.0, 0.0], [ground(), block([0.0; 2], [9.0, 99.0])]);
        let slid = stage.slide(walk([3.0, 5.0]).with_step(3.0).with_snap(9.0));
        assert_near(slid.position(), [-4.0, 5.0]);
        assert_near(slid.next_move(), [0.0, 5.0]);
    }
}

#[test]
fn two_steep_slopes_that_hold_it_are_a_floor() {
    let pit = body(Part::polyline([[-20.0, 40.0], [0.0, 0.0], [20.0, 40.0]]));
    for hero in heroes() {
        let mut stage = Stage::new(hero, [0.0, 20.0], [pit.clone()]);
        assert!(stage.slide(walk([0.0, -30.0])).floor().is_some(), "it could never jump out");
    }
}
