use super::similarity::{Point, centre, pixel};
use super::*;
use sim::grid::Size;
use sim::plane::Plane;

const SMALL: Size = Size::new(150, 200);
const STILL: Similarity = Similarity::IDENTITY;

type Colour = [f64; 3];
const MAT: Colour = [-0.8, 0.3, 0.3];

/// From -1 to 1, and always the same for the same numbers.
fn hashed(seed: u64, x: i64, y: i64) -> f64 {
    let mix = |state: u64, part: u64| {
        let state = (state ^ part).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        state ^ (state >> 29)
    };
    ([seed, x as u64, y as u64, 0].into_iter().fold(0, mix) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

/// A smooth field with hills of about that width.
fn field(seed: u64, width: f64, point: Point) -> f64 {
    let layer = |seed: u64, point: Point| {
        let eased = |place: f64| (place.floor() as i64, place - place.floor());
        let [(x, across), (y, down)] =
            [point.re, point.im].map(eased).map(|(i, t)| (i, t * t * (3.0 - 2.0 * t)));
        let along = |y| hashed(seed, x, y) * (1.0 - across) + hashed(seed, x + 1, y) * across;
        along(y) * (1.0 - down) + along(y + 1) * down
    };
    layer(seed, point / width) + layer(!seed, point * Point::cis(1.0) / width)
}

/// The mat lies where `depth` is positive, which is roughly in pixels.
fn painted(depth: f64, mat: Colour, ground: f64) -> Colour {
    let share = (depth + 0.5).clamp(0.0, 1.0);
    [mat[0] * share + ground * (1.0 - share), mat[1] * share, mat[2] * share]
}

fn patches(seed: u64, growth: f64) -> impl Fn(Point) -> Colour {
    move |point| painted(12.0 * (field(seed, 14.0, point) - 0.4) + growth, MAT, 0.0)
}

/// With its own noise, exposure and light gradient.
fn bands(size: Size, seed: u64, camera: Similarity, scene: impl Fn(Point) -> Colour) -> [Plane; 3] {
    let ground = |place| (pixel(place) - camera.of(Point::ZERO)) / camera.factor();
    let colours: Vec<_> = size.places().map(|place| scene(ground(place))).collect();
    [0, 1, 2].map(|band| {
        let seed = 3 * seed + band as u64;
        let light = |col: usize| 0.1 * hashed(seed, -1, 0) * (1.0 + col as f64 / size.cols as f64);
        let noisy = |((row, col), colour): (_, &Colour)| {
            colour[band] + light(col) + 0.02 * hashed(seed, row as i64, col as i64)
        };
        Plane { size, values: size.places().zip(&colours).map(|own| noisy(own) as f32).collect() }
    })
}

fn outcome(before: impl Fn(Point) -> Colour, camera: Similarity, after: impl Fn(Point) -> Colour) -> Outcome {
    register(&View::of(bands(SMALL, 1, STILL, before), None), &View::of(bands(SMALL, 2, camera, after), None))
}

fn camera(scale: f64, degrees: f64, right: f64, down: f64) -> Similarity {
    let factor = Point::from_polar(scale, degrees.to_radians());
    Similarity::taking(centre(SMALL), centre(SMALL) + Point::new(right, down), factor)
}

#[track_caller]
fn assert_moved(outcome: Outcome, truth: Similarity, within: f64) {
    assert!(
        matches!(outcome, Outcome::Moved(found) if found.distance(truth, SMALL) < within),
        "{outcome:?}, not {truth:?}"
    );
}

#[track_caller]
fn assert_left_alone(outcome: Outcome) {
    assert!(matches!(outcome, Outcome::Still | Outcome::NoEvidence), "{outcome:?}");
}

#[test]
fn shifts_turns_and_zooms_are_found() {
    let moves = [
        (1.0, 0.0, 1.3, 0.0),
        (1.0, 0.0, -75.0, 20.0),
        (1.0, 180.0, 0.0, 0.0),
        (0.8, 67.0, 9.0, 5.0),
        (1.25, 0.0, 0.0, 0.0),
    ];
    for (seed, (scale, degrees, right, down)) in (0..).zip(moves) {
        let truth = camera(scale, degrees, right, down);
        assert_moved(outcome(patches(seed, 0.0), truth, patches(seed, 0.0)), truth, 0.4);
    }
    assert_eq!(outcome(patches(1, 0.0), STILL, patches(1, 0.0)), Outcome::Still);
}

#[test]
fn colour_alone_is_enough() {
    let scene = |point| painted(12.0 * (field(5, 14.0, point) - 0.4), [0.0, -0.2, 0.1], 0.0);
    let truth = camera(1.1, -30.0, 10.0, 0.0);
    assert_moved(outcome(scene, truth, scene), truth, 0.4);
}

#[test]
fn textured_ground_is_followed_while_the_mat_changes() {
    let scene =
        |seed| move |point| painted(30.0 * (field(seed, 40.0, point) - 0.7), MAT, 0.1 * field(9, 3.0, point));
    let truth = camera(0.95, 140.0, 12.0, -7.0);
    assert_moved(outcome(scene(1), truth, scene(2)), truth, 0.5);
    assert_eq!(outcome(scene(1), STILL, scene(2)), Outcome::Still);
}

#[test]
fn a_move_is_noticed_although_the_patches_grew() {
    for seed in 0..3 {
        let truth = camera(1.0, 25.0 * seed as f64, 20.0, 10.0);
        let found = outcome(patches(seed, 0.0), truth, patches(seed, 2.5));
        assert!(
            matches!(found, Outcome::Moved(own) | Outcome::Unsure(own) if own.distance(truth, SMALL) < 5.0),
            "{found:?}"
        );
        assert_left_alone(outcome(patches(seed, 0.0), STILL, patches(seed, 2.5)));
    }
}

#[test]
fn an_enlarged_colony_is_no_zoom() {
    for (scale, right, rim) in [(1.1, 0.0, 0.0), (1.2, 25.0, 0.0), (1.2, 0.0, -0.9), (2.0, 10.0, 0.0)] {
        let (middle, origin) = (centre(SMALL), centre(SMALL) + right);
        let colony = |scale: f64| {
            move |point: Point| {
                let own = origin + (point - origin) / scale;
                let depth = 32.0 + 5.0 * field(3, 9.0, own) - (own - middle).norm();
                let ground = rim * ((point - middle).norm() - 70.0).clamp(0.0, 1.0);
                painted(depth, [-0.8 + 0.1 * field(4, 4.0, own), 0.3, 0.3], ground)
            }
        };
        assert_left_alone(outcome(colony(1.0), STILL, colony(scale)));
    }
}

#[test]
fn an_advancing_front_is_no_shift() {
    let front = |reach: f64| {
        move |point: Point| painted(reach + 9.0 * field(6, 8.0, Point::from(point.im)) - point.re, MAT, 0.0)
    };
    assert_left_alone(outcome(front(60.0), STILL, front(85.0)));
}

#[test]
fn a_round_colony_that_left_its_ground_was_moved() {
    let disc =
        |radius: f64| move |point: Point| painted(radius - (point - Point::new(70.0, 75.0)).norm(), MAT, 0.0);
    let truth = camera(1.0, 0.0, 30.0, 0.0);
    assert_moved(outcome(disc(40.0), truth, disc(53.0)), truth, 1.0);
    assert_left_alone(outcome(disc(40.0), camera(1.0, 0.0, 12.0, 0.0), disc(53.0)));
}

#[test]
fn unrelated_patterns_are_no_evidence() {
    let views: Vec<_> = (0..6)
        .map(|seed| View::of(bands(Size::new(100, 140), seed, STILL, patches(seed, -(seed as f64))), None))
        .collect();
    for (index, later) in views.iter().enumerate() {
        views[..index].iter().for_each(|earlier| assert_eq!(register(earlier, later), Outcome::NoEvidence));
    }
}

#[test]
fn a_timestamp_a_border_and_a_mask_do_not_pin_the_picture() {
    let truth = camera(1.0, 4.0, 11.0, -6.0);
    let [earlier, later] = [(1, STILL), (2, truth)].map(|(seed, camera)| {
        let mut bands = bands(SMALL, seed, camera, patches(7, 0.0));
        for ((row, col), light) in SMALL.places().zip(&mut bands[0].values) {
            if row > 128 && col > 100 {
                *light = hashed(0, row as i64 / 3, col as i64 / 3).signum() as f32;
            } else if row < 7 || col < 7 {
                *light = -1.6;
            }
        }
        View::of(bands, Some(SMALL.places().map(|(row, col)| row + col > 70).collect()))
    });
    assert_moved(register(&earlier, &later), truth, 0.5);
}

#[test]
fn another_camera_may_give_another_size() {
    let truth = Similarity::taking(centre(SMALL), Point::new(150.0, 200.0), Point::new(0.0, 2.1));
    let earlier = View::of(bands(SMALL, 1, STILL, patches(8, 0.0)), None);
    let later = View::of(bands(Size::new(400, 300), 2, truth, patches(8, 0.0)), None);
    assert_moved(register(&earlier, &later), truth, 0.8);
}

#[test]
fn odd_pictures_give_no_move() {
    let sizes = [(0, 0), (1, 1), (1, 300), (300, 2), (24, 24), (24, 900), (700, 25), (97, 96)];
    let mut views: Vec<_> = (0..)
        .zip(sizes)
        .map(|(seed, (rows, cols))| {
            View::of(bands(Size::new(rows, cols), seed, STILL, patches(seed, 0.0)), None)
        })
        .collect();
    let flat = View::of([0.0; 3].map(|value| Plane { size: SMALL, values: vec![value; 30_000] }), None);
    let outside = View::of(bands(SMALL, 0, STILL, patches(0, 0.0)), Some(vec![false; 30_000]));
    assert!(!flat.has_features() && !outside.has_features());
    views.extend([flat, outside]);
    for earlier in &views {
        views.iter().for_each(|later| assert_left_alone(register(earlier, later)));
    }
}
