//! The flags that say how a photograph or a raster is read.

use image::{Rgb, RgbImage};

use crate::sandbox::Sandbox;

/// Orange squares of 8 pixels on grey of the same brightness, 32 rows by 48 columns.
fn with_photograph() -> Sandbox {
    let here = Sandbox::new();
    let colour = |x: u32, y: u32| {
        let grain = (x * y % 7) as u8;
        Rgb(if (x / 8 + y / 8).is_multiple_of(2) { [215, 120 + grain, 30] } else { [134 + grain; 3] })
    };
    RgbImage::from_fn(48, 32, colour).save(here.path("mat.png")).unwrap();
    here
}

#[test]
fn the_command_that_repeats_a_run_reads_the_file_alike() {
    let here = with_photograph();
    let flags = "--init mat.png --color #d7781e --flatten --crop 0,8,8,24 --iters 0";
    assert_eq!(here.population(flags), 64);
    // A run that writes a copy of its start repeats from that instead.
    let record = here.json(&format!("{flags} --emit none"));
    assert!(record["command"].as_str().unwrap().contains("--colour '#D7781E' --flatten --crop 0,8,8,24"));
}

#[test]
fn bad_values_are_refused_with_the_fix() {
    let here = with_photograph();
    for (flags, saying) in [
        ("--colour oragne", "did you mean orange?"),
        ("--colour #12345", "'#RRGGBB'"),
        ("--colour white", "--alive dark or light"),
        ("--alive dark --invert", "both name a side"),
        ("--teach mat.png mat.png --colour red", "leave out --colour"),
        ("--crop 1,2,3", "TOP,LEFT,ROWS,COLS"),
        ("--crop 1,2,0,4", "at least one row"),
        ("--alive one", "1,2, or nonzero"),
    ] {
        here.run(&format!("--init mat.png {flags}")).fails(2, saying);
    }
    here.run("--init mat.png --crop 30,0,3,48").fails(1, "reaches past its 32 rows and 48 columns");
    here.run("--flatten").fails(2, "name one with --init");
}

#[test]
fn a_picture_is_asked_about_by_every_command_and_the_answer_removes_the_choices() {
    let here = with_photograph();
    for (command, out) in
        [("--init", "output"), ("measure", "measure"), ("sweep --replicates 2 --init", "sweep")]
    {
        here.run(&format!("{command} mat.png")).fails(2, "--colour orange");
        assert_eq!(std::fs::read_dir(here.path(out)).unwrap().count(), 1);
        assert!(here.path(out).join("choices.png").is_file() && !here.path("MEMO.md").exists());
        assert!(
            here.command(&format!("{command} mat.png --colour orange")).output().unwrap().status.success()
        );
        assert!(!here.path(out).join("choices.png").exists());
        let _ = std::fs::remove_file(here.path("MEMO.md"));
    }
    here.run("fit mat.png").fails(2, "fit/choices.png");
    here.run("--init mat.png --emit none --out none").fails(2, "--teach PHOTO MARKS");
    assert!(!here.path("none").exists());
}

#[test]
fn the_choices_leave_earlier_work_and_a_file_of_their_name_alone() {
    let here = with_photograph();
    here.json("measure mat.png --colour orange");
    let before = std::fs::read(here.path("measure/measure.json")).unwrap();
    here.run("measure mat.png").fails(2, "choices.png");
    assert_eq!(std::fs::read(here.path("measure/measure.json")).unwrap(), before);
    std::fs::write(here.path("measure/choices.png"), "mine").unwrap();
    here.run("measure mat.png").fails(2, "--colour orange");
    here.json("measure mat.png --colour orange");
    assert_eq!(std::fs::read(here.path("measure/choices.png")).unwrap(), b"mine");
}
