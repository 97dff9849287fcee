//! Times one piece of work for `compare.py`, and prints its seconds and the live cells that it left.
//!
//! ```text
//! stopwatch start SIDE [DENSITY]
//! stopwatch step SIDE RULE UPDATE EDGES ITERATIONS THREADS
//! ```

use std::error::Error;
use std::time::Instant;

use biomat::{Connectivity, Model, Run};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let start = |model, side: &str, density| {
        Ok::<_, Box<dyn Error>>(Run::random(model, (side.parse()?, side.parse()?), density, 1)?)
    };
    let mut clock = Instant::now();
    let run = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["start", side, density @ ..] => {
            start(Model::YELLOWSTONE, side, density.first().map(|text| text.parse()).transpose()?)?
        }
        ["step", side, rule, update, edges, iterations, threads] => {
            let named: Model = rule.parse()?;
            let model = Model::new(named.rule(), update.parse()?, edges.parse()?)?;
            let mut run = start(
                named.chances().map_or(Ok(model), |&chances| model.with_chances(chances))?,
                side,
                None,
            )?;
            run.set_threads(threads.parse()?);
            clock = Instant::now();
            run.advance(iterations.parse()?)?;
            run
        }
        _ => return Err("this is run by benches/compare.py".into()),
    };
    let seconds = clock.elapsed().as_secs_f64();
    println!("{seconds} {}", run.stats(Connectivity::Four)?.population);
    Ok(())
}
