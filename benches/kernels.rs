//! `cargo bench`: the kernels, the random start and the statistics, in cells a second.

use biomat::{Connectivity, Edges, Model, Run, Update};
use divan::Bencher;
use divan::counter::ItemsCount;

const SIDE: usize = 4096;
const ITERATIONS: usize = 64;

fn main() {
    divan::main();
}

fn start(model: Model, side: usize, density: Option<f64>) -> Run {
    Run::random(model, (side, side), density, 1).unwrap()
}

fn step(bencher: Bencher, model: Model, side: usize) {
    bencher
        .counter(ItemsCount::new(side * side * ITERATIONS))
        .with_inputs(|| start(model, side, None))
        .bench_local_refs(|run| run.advance(ITERATIONS as u64).unwrap());
}

#[divan::bench(args = ["B3/S23V", "B13/S13V", "B2/S34H", "B36/S23"], sample_count = 10)]
fn in_place(bencher: Bencher, rule: &str) {
    step(bencher, Model::new(rule.parse().unwrap(), Update::InPlace, Edges::Skip).unwrap(), SIDE);
}

#[divan::bench(args = ["B3/S23", "B3/S23V", "B2/S34H", "B36/S23"], sample_count = 10)]
fn synchronous(bencher: Bencher, rule: &str) {
    step(bencher, rule.parse().unwrap(), SIDE);
}

#[divan::bench(args = [20, 128, 1024, 16384], sample_count = 5)]
fn yellowstone_by_side(bencher: Bencher, side: usize) {
    step(bencher, Model::YELLOWSTONE, side);
}

#[divan::bench(args = [20, 128, 1024, 16384], sample_count = 5)]
fn classic_by_side(bencher: Bencher, side: usize) {
    step(bencher, Model::CLASSIC, side);
}

#[divan::bench(args = [20, 128, 1024], sample_count = 5)]
fn spread_by_side(bencher: Bencher, side: usize) {
    step(bencher, "spread".parse().unwrap(), side);
}

#[divan::bench(args = [None, Some(0.3)], sample_count = 10)]
fn random_start(bencher: Bencher, density: Option<f64>) {
    bencher.counter(ItemsCount::new(SIDE * SIDE)).bench(|| start(Model::YELLOWSTONE, SIDE, density));
}

#[divan::bench(args = [0, 20], sample_count = 10)]
fn statistics_at_iteration(bencher: Bencher, iteration: u64) {
    let mut run = start(Model::YELLOWSTONE, SIDE, None);
    run.advance(iteration).unwrap();
    bencher.counter(ItemsCount::new(SIDE * SIDE)).bench(|| run.stats(Connectivity::Four).unwrap());
}
