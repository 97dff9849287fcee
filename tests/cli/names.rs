//! A file's name is shown, and never obeyed.

use crate::sandbox::Sandbox;

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let here = Sandbox::new();
    let name = "a\x1b[2J\nb\r\x07\x7f\u{9b}c";
    here.write(&format!("{name}.txt"), "a title\n1 2\n2 3\n");
    here.write(&format!("{name}.bad"), "<html>");
    for (flags, status) in [
        ("--init NAME.txt --out NAME --memo NAME.md --save NAME.csv", 0),
        ("--init NAME.txt --out NAME --emit stats --json", 0),
        ("--init NAME.bad", 1),
        ("--init NAME.missing", 1),
        ("--seed 1 --save NAME.csv", 1),
        ("--seed 1 --save NAME.csv --emit none --force", 0),
        ("--save NAME.xlsx", 2),
        ("check NAME.csv NAME.txt NAME.bad NAME.missing --seed 1", 1),
        ("sweep --out NAME", 1),
        ("sweep --seed 1 --shard 0/1 --out NAME.sweep", 0),
        ("sweep --merge --out NAME.sweep", 0),
        ("sweep --slurm --tasks 2 --dry-run --out NAME.sweep", 2),
        ("NAME", 2),
        ("check --NAME", 2),
        ("torus --rule NAME", 2),
        ("--author NAME", 2),
    ] {
        let words: Vec<String> = flags.split(' ').map(|word| word.replace("NAME", name)).collect();
        let ran = here.run_with("", &words.iter().map(String::as_str).collect::<Vec<_>>());
        let shown = format!("{}{}", ran.stdout, ran.stderr);
        assert_eq!(ran.status, Some(status), "{flags}: {shown:?}");
        assert!(shown.contains(r"a\u001b[2J\nb"), "{flags}: {shown:?}");
        assert!(
            !shown.contains("J\nb") && !shown.contains(|c: char| c.is_control() && c != '\n'),
            "{flags}: {shown:?}"
        );
    }
}
