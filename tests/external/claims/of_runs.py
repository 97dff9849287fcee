"""The claims in the memo of a run. A word such as "patches" is held to what a reader would take it to mean."""

import numpy as np

from . import checks as c
from . import of_images
from .engine import Model
from .facts import TIE, standing
from .reading import Shown, numbers, prose

IT = "[Left to run, it|It|The pattern|Given unlimited room, the pattern]"
IS = IT + " [is|becomes, at [cycle|iteration] #,]"
ON = "[Left to run, it|It|The pattern|On this # x # board, [it|the pattern]]"
AT = "[cycle|iteration] #"
EVERY = "every [# ][cycle|iteration]~"
ORIGIN = "{bare ground|a solid mat|a random scatter of microbes}"
BORDER = "{ except along the fixed border|}"
PATCH = "{It|The largest|One of the largest|Another|The next} has # cell~"

# fmt: off
HEADING = prose("To: Yellowstone National Park managers", "From: The microbial mat simulation study", "Date: ...")
LIMITS = prose(
    "The game has no units: a cell is not a millimetre, and an iteration is not a day.",
    "It has no temperature, chemistry, flow, light or species, and it has not been tested against any real mat.",
    "To learn whether neighbours shape real mats, we suggest three steps:",
    "Photograph a few fixed plots of ground from above each month, in even light and with a scale bar.",
    "Measure the cover and the patches in each photograph, and compare them with simulated mats.",
    "Record temperature, pH and flow across the same plots, since these can make patches too.",
)

ANYWHERE = HEADING | LIMITS | {
    "Subject: What the Game of Life can tell us about patterns in hot-spring microbial mats":
        lambda r: r.case.init is None,
    "Subject: [What the pattern|The pattern in the photograph|The pattern in] ...[ does]":
        lambda r, name: name == r.case.init,
    "Under this rule a colony never grows beyond the rectangle that encloses it, so the game cannot show a mat"
    " advancing over new ground.": c.stays_in_bounds,
    "It hollows out solid mats, whose inner cells all count as crowded.":
        lambda r: r.model.neighbours in r.fatal("of starvation"),
    "The counts of patches and the clumping score depend on the size of a cell, so compare only photographs that were"
    " read at the same scale.": lambda r: r.case.photo,

    # The end, on the infinite plane
    f"{IT} showed no repeat of its own up to {AT}, where we stopped looking.": lambda r, n: not r.recurrence(n),
    f"Given unlimited room, the pattern dies out at {AT}.":
        lambda r, t: list(r.follow(t).population.iloc[-2:] > 0) == [True, False],
    f"{IT} has no live cells, and never gains any.": lambda r: not r.start.any() and r.model.is_frozen(r.start),
    f"{IS} a still life: it never changes[ again].": lambda r, since: c.recurs(r, since, 1),
    f"{IS} an oscillator: it stays in place and repeats itself {EVERY}.": lambda r, t, n: n > 1 and c.recurs(r, t, n),
    f"{IS} a spaceship: it travels [# row~ {{up|down}}][ and ][# column~ {{left|right}}] {EVERY}, and then has the same"
    " shape again.": c.travels,
    f"{IS} a gun: {EVERY} it emits a {{glider, a small|spaceship, a}} shape that travels.": c.is_gun,
    "So it grows without end, by # live cell~ each time.":
        lambda r, gain: r.trend(*r.memo.said(f"{IS} a *gun*: {EVERY}"), gain),
    f"{IT} [stays at # live cell~|has a number of live cells that repeats {EVERY}] from {AT} on, while parts of it"
    " travel away.": c.scatters,
    f"{IT} keeps growing: from {AT} on, it gains # live cell~ {EVERY}.":
        lambda r, since, gain, period: gain > 0 and r.trend(since, period, gain),
    f"We followed it to {AT}.": lambda r, n: not r.recurrence(n),

    # The end, on its own board
    f"{ON} could still change at {AT}, where we stopped looking.": lambda r, *_: r.end[0] is None,
    f"{ON} repeats itself {EVERY}, from {AT} on.": lambda r, rows, cols, n, t: n > 1 and c.ends(r, rows, cols, t, n),
    f"{ON} is back as it began {EVERY}.": lambda r, rows, cols, n: n > 1 and c.ends(r, rows, cols, 0, n),
    f"{ON} never changes.": lambda r, rows, cols: c.ends(r, rows, cols, 0, 1),
    f"{ON} dies out at {AT}.": c.dies_out,
    f"{ON} stops changing at {AT}.": lambda r, rows, cols, t: c.ends(r, rows, cols, t, 1),
}

SUMMARY = prose(
    "You asked whether a simple game can give insight into the patterns of hot-spring mats.",
    "The game has not been tested against a real mat, and cannot forecast one.",
    "We recommend photographing a few fixed plots of ground each month for a year.",
    "That would show whether a real spot's growth depends on the mat around it.",
    "We recommend another run, [on wider ground|of a few cycles|from a random scatter|with another rule or another"
    " amount of mat at the start].",
    "No decision about a spring should rest on this game alone.",
    "This is a fact about the game, and says nothing of any real mat.",
    "We recommend using it to teach the rule or to test a program, and not to guide decisions about a spring.",
    "The photograph, and the map of microbes that was made of it.",
    "Shadows can pass for microbes, so the findings hold only as far as the two agree.",
    "That does not show that the game's rule is the cause.",
    "That is no forecast for any real mat.",
    "One picture cannot show how a mat changes.",
    "We recommend [photographing|mapping] the same plot each month, in the same way, and comparing the results.",
) | {
    "It can, in one respect.": lambda r: r.gathered,
    "So [patches in a spring need not be caused|the line between mat and bare ground need not be drawn] by heat or"
    " chemistry.": lambda r: r.gathered,
    f"A rule that looks only at each spot's # neighbours turned {ORIGIN} into patches within # cycle~ of growth and"
    " death.": lambda r, *said: c.turned(r, *said) and len(r.sizes) > 1,
    f"A rule that looks only at each spot's # neighbours drew {ORIGIN} into one large mass within # cycle~ of growth"
    " and death.": lambda r, *said: c.turned(r, *said) and r.sizes[0] >= 0.9 * r.sizes.sum(),
    "This run gives little.":
        lambda r: not c.is_lucky(r) or r.start.std() == 0 or r.sizes[0] < max(10, r.last.sum() / 4),
    "Its microbes ended up mostly in small groups, not in the broad patches of a mat.":
        lambda r: r.sizes[r.sizes < 20].sum() > r.sizes.sum() / 2,
    "The largest group takes up # spot~ of ground.": lambda r, n: n == r.sizes[0],
    "This run shows that a rule between neighbours can space microbes out.":
        lambda r: r.texture == "dispersed" and r.rise <= -0.05,
    f"It turned {ORIGIN} into a fine, even texture.":
        lambda r, origin: c.began(r, origin) and r.texture == "dispersed",
    "[This run gives none|It shows no clear sign that its rule gathers microbes into patches].":
        lambda r: not r.gathered,
    f"It began from {ORIGIN}, so nothing in it stands for the luck of nature.":
        lambda r, origin: c.began(r, origin) and not c.is_lucky(r),
    "This run cannot say.": lambda r: not r.n or len(set(r.last[r.updated])) < 2,
    "Its ground is so narrow that all of it is fixed border, where nothing changes.": lambda r: not r.updated.any(),
    "It stopped before its first cycle of growth and death.": lambda r: r.n == 0,
    f"It began and ended with no microbes{BORDER}.":
        lambda r, border: c.is_bare(r, border) and not r.first[r.model.updated(r.first.shape)].any(),
    f"The microbes died out{BORDER}.":
        lambda r, border: c.is_bare(r, border) and c.ever_lived(r) and r.model.is_frozen(r.last),
    f"It ended with no microbes{BORDER}, though this rule can bring them back.":
        lambda r, border: c.is_bare(r, border) and not r.model.is_frozen(r.last),
    "It ended with microbes in every spot{ that can change|}.":
        lambda r, inside: (r.last[r.updated] if inside else r.last).all() and not r.endless,
    "[The mat took up # spot~|It has # live cell~] at the start[, and # after # cycle~[ of growth and death]].":
        lambda r, spots, cells, *end: (cells if spots is None else spots) == r.population[0]
        and (end[0] is None or end == (r.population[-1], r.n)),
    "The mat covered # of the simulated ground at the start[, and # after # cycle~].":
        lambda r, first, *end: first == r.first.mean() and (end[0] is None or end == (r.last.mean(), r.n)),
    "The amount of mat in our run is typical of # other runs of the same game.":
        lambda r, n: n == len(r.peers[1]) and c.is_standing(r, "inside"),
    "Our run ended with {less|more} mat than nearly all of # other runs of the same game.":
        lambda r, side, n: n == len(r.peers[1]) and c.is_standing(r, "below" if side == "less" else "above"),
    "The exact picture changes with the details of how the game is played.": lambda r: r.details_matter,
    "Another draw of luck could give another result.":
        lambda r: r.model.synchrony < 1 and not r.model.is_frozen(r.start),
    "Nothing here is left to luck, so the same start always gives the same result.": lambda r: not c.is_lucky(r),
    "Microbes cover # of the ground that ... maps[, taken as the smallest rectangle that holds them].":
        lambda r, *said: said == (r.case.given.mean(), r.case.init),
    "The microbes lie closer together than a random scatter would.": lambda r: r.texture == "clumped",
    "The microbes are more evenly spaced than a random scatter would be.": lambda r: r.texture == "dispersed",
    "We cannot tell the pattern from a random scatter.": lambda r: r.texture == "chance",
    "There is too little pattern to compare with a random scatter.":
        lambda r: r.shuffled.rarer < 10 or (r.texture == "untestable" and abs(r.model.score(r.case.given)) < 0.2),
    "A simple game between neighbours can make mats like this one, in each respect that we measured.":
        lambda r: r.likeness == "alike",
    "A simple game between neighbours makes mats that come near this one, but do not quite match it.":
        lambda r: r.likeness == "near",
    "We tried to make the same pattern with a simple game between neighbours, and it did not match.":
        lambda r: r.likeness == "unlike",
    "Played forward for # cycle~ of growth and death, the game takes the mat from # spot~ of ground to #.":
        lambda r, *said: said == (r.n, r.population[0], r.population[-1]),
    "Played forward for # cycle~ of growth and death, the game takes the mat from # of the ground to #.":
        lambda r, *said: said == (r.n, r.case.given.mean(), r.last.mean()),
}

ALGORITHM = {
    "The ground is [a grid without edges|a[n] # x # board], and each spot on it, or cell, is either empty or alive with"
    " microbes.": lambda r, *shape: r.endless if shape[0] is None else not r.endless and shape == r.case.shape,
    "The start is {the built-in pattern|read from} ....":
        lambda r, how, name: name == r.case.init and ("." in name) == (how == "read from"),
    "Every cell [of a # x # area ]starts {alive|empty}.":
        lambda r, rows, cols, state: (r.start == (state == "alive")).all() and c.is_area(r, rows, cols),
    "Each cell [of a # x # area ]starts alive with [an even chance|a chance of #].":
        lambda r, rows, cols, p: float(p or 0.5) == (r.case.density or 0.5) and c.is_area(r, rows, cols),
    "Its # x # cells are padded with empty ones to fill the board.":
        lambda r, *shape: r.is_padded and shape == r.case.given.shape,
    "A number called the seed, here #, fixes the luck so that the run can be repeated.": lambda r, n: n == r.case.seed,
    "In each cycle, or iteration, a cell counts the live cells among its {four neighbours: above, below, left and right"
    "|six neighbours: above, below, left, right, above left and below right|eight neighbours, at its sides and"
    " corners}.": lambda r, around: Shown(around.split()[0]) == r.model.neighbours,
    "Too few neighbours: A live cell that counts ... dies of isolation.":
        lambda r, counts: numbers(counts) == r.fatal("of isolation"),
    "Starvation: A live cell that counts ... is crowded, and dies for lack of food.":
        lambda r, counts: numbers(counts) == r.fatal("of starvation"),
    "Death: A live cell that counts ... dies.": lambda r, counts: numbers(counts) == r.fatal("at other counts"),
    "Death: A live cell always dies.": lambda r: not r.model.survival,
    "Growth: An empty cell that counts ... comes alive{, as its neighbours spread into it|}.":
        lambda r, counts, spreads: numbers(counts) == r.model.birth and not (spreads and 0 in r.model.birth),
    "Survival: A live cell that counts ... lives on.": lambda r, counts: numbers(counts) == r.model.survival,
    "An empty cell never comes alive.": lambda r: not r.model.birth,
    "The board is rewritten as it goes, row by row from the top left, so each cell sees the new state of those before"
    " it.": lambda r: r.model.update == "in-place",
    "All cells count at the same moment, but each acts on its count only with a chance of #.":
        lambda r, chance: float(chance) == r.model.synchrony,
    "All cells change at once.": lambda r: (r.model.update, r.model.synchrony) == ("synchronous", 1),
    "The outer ring of cells, the rim, never changes.": lambda r: r.model.edges == "skip",
    "The last row and column, the rim, never change, and also count as neighbours of the first.":
        lambda r: r.model.edges == "skip-last",
    "Opposite edges are joined, so what leaves one side enters the other.": lambda r: r.model.edges == "torus",
    "Everything beyond the edges counts as empty.": lambda r: r.model.edges == "dead",
    "This {Yellowstone rule|game} differs from John Conway's original Game of Life, which ....": c.differs_from_conway,
    "This is John Conway's original Game of Life.":
        lambda r: not r.has_rim and r.model == Model("B3/S23", "synchronous", r.model.edges, 1, r.model.connectivity),
    "[The order matters|The outlined cell has two fates, by the order in which cells change].":
        lambda r: r.fate(r.count(r.example)) != r.fate(r.count(r.example, in_its_turn=True)),
    "Take the {live|empty} cell at row #, column #, {counting from 0|as the plots number them} (@).":
        lambda r, state, *_: (r.example in r.cells(0)) == (state == "live") and (r.endless or r.updated[r.example]),
    "At the start it has # live neighbour~, so if all cells change at once it ....":
        lambda r, n, fate: n == r.count(r.example) and fate == r.fate(int(n)),
    "By its turn, earlier cells have changed and it counts #, so here it ....":
        lambda r, n, fate: n == r.count(r.example, in_its_turn=True) and fate == r.fate(int(n)) and c.befell(r, fate),
    "It starts with # live neighbour~, so it ... in the first iteration{ if it acts|}.":
        lambda r, n, fate, if_: n == r.count(r.example) and fate == r.fate(int(n)) and (if_ or c.befell(r, fate)),
} | prose("The outlined cell, and the neighbours that decide its fate.")

RESULTS = prose(
    "Table 1 [and @ follow the run|gives the numbers].",
    "The clumping score (Moran's I) is near 0 for a random scatter, rises towards 1 as like cells gather, and falls"
    " towards -1 as they alternate.",
    "Rows are numbered down the side, and columns along the top.",
    "Right: births and deaths.",
    "@ shows single cells.",
    "The [start and the ]last board from close up, in 40 rows and 80 columns around a live cell.",
    "The counts are of the cells shown.",
    "Births and deaths are those of the one iteration named.",
    "Iteration; Live cells; Births; Deaths[; Cover; Patches; Largest patch; Clumping score]",
) | {
    "@ shows the [start|board after # iteration~, and @ how it got there].":
        lambda r, n: int(n or 0) == r.n and f"[Plot of iteration {r.n}]" in r.memo.body and c.ran_as_asked(r),
    "In the first iteration # cell~ died[ {of isolation|of starvation}][ (...)], and # came alive.": c.first_iteration,
    "No cell changed in the first iteration.": lambda r: r.changes(1) == (0, 0),
    "Of the # cell~ alive at the start, # {is|are} also alive at the end.":
        lambda r, n, both, verb: (n, both) == (r.population[0], len(r.cells(0) & r.cells(r.n)))
        and (verb == "are") == (both > 1),
    "A patch is a group of live cells joined by their sides{ or corners|}.":
        lambda r, corners: bool(corners) == (r.model.connectivity == 8),
    "The {last board|start} has # patch~.": lambda r, which, n: n == len(r.sizes) and (which == "start") == (r.n == 0),
    f"{PATCH}.": c.ranked,
    f"{PATCH}, and lies {{in the middle|towards the [top|bottom|left|right][ left| right|]}}.": c.lies,
    f"{PATCH}, and crosses the joined edges.": c.crosses,
    f"{PATCH}, and stretches over # row~ and # column~.": c.stretches,
    "None has more than # cell~.": lambda r, n: n == r.sizes[0],
    "The rim still holds the # live cell~ that it started with.":
        lambda r, n: (n, n) == (r.first[~r.updated].sum(), r.last[~r.updated].sum()),
    "No other cell is alive.": lambda r: not r.last[r.updated].any(),
    "Of the # patch~, # {lies|lie} wholly in it, and so {is|are} left over from the start.": c.in_the_rim,
    "Cover is the share of cells that are alive{, within the smallest rectangle that holds them|}{, padding"
    " included|}.": lambda r, boxed, padded: (bool(boxed), bool(padded)) == (r.endless, r.is_padded),
    "The {last board|start}, with # live cell~[ in blue].":
        lambda r, which, n: n == r.population[-1] and (which == "start") == (r.n == 0),
    "It is too large to show cell by cell, so each block is shaded by how much of it is alive.":
        lambda r: max(max(x.shape) for x in r.boards) > 200,
    "The start[, and iteration~ ...], to compare with @.":
        lambda r, some: c.are_on_the_way(r, numbers(some or "")),
    "The board at {the start|selected iterations|each iteration}.":
        lambda r, at: at.startswith("the" if not r.n else "each" if len(r.rows) > r.n else "selected"),
    "#; #; #; #[; #; #; #; #]": c.table_row,
    "Left: cover starts at # and ends [there too|at #].":
        lambda r, first, last: (first, first if last is None else last) == (r.first.mean(), r.last.mean()),
    "Left: the number of live cells starts at # and ends [there too|at #].":
        lambda r, first, last: (first, first if last is None else last) == (r.population[0], r.population[-1]),
}

CLUMPING = prose("Right: sizes of patches.") | {
    "Yes.": lambda r: r.texture == "clumped",
    "No, it is more evenly spread.": lambda r: r.texture == "dispersed",
    "[Not that we can tell|Left: the mat scores like its shuffles].": lambda r: r.texture == "chance",
    "We shuffled the cells of the {start|last board} 999 times[, leaving the {padding|rim} in place] (@).":
        lambda r, which, kept: (which == "start") == bool(r.case.init)
        and kept == ("padding" if r.is_padded else "rim" if r.has_rim and not r.case.init else None),
    "It has a clumping score of #, and # patch~.":
        lambda r, *said: said == (r.shuffled.own, len(r.shuffled.sizes))
        and said[0] == r.model.score(r.first if r.case.init else r.last),  # as in Table 1
    "The board is large, so we took a[n] # x # part of the {start|last board} and shuffled its cells 999 times (@).":
        lambda r, rows, cols, which: rows * cols < r.last.size and (which == "start") == bool(r.case.init),
    "That part has a clumping score of #, and # patch~.":
        lambda r, *said: said == (r.shuffled.own, len(r.shuffled.sizes)),
    "On average a shuffle has a score of #, and # patch~.":
        lambda r, *said: said == (r.shuffled.scores.mean(), np.mean(r.shuffled.patches)),
    "# of the shuffles scored as {high|low}, so luck alone would do this about # time~ in 1,000[ or less] (p = #).":
        lambda r, n, side, times, p: n == r.shuffled.ties[side] and (times, p) == (n + 1, (n + 1) / 1000),
    "Left: the mat scores {above|below} {most|all} shuffles.":
        lambda r, side, of: r.shuffled.ties["high" if side == "above" else "low"] < (1 if of == "all" else 500),
    "But the start scored # before the rule had acted.":
        lambda r, score: score == r.model.score(r.first) and abs(r.rise) < 0.05 + abs(score),
}

TYPICAL = {
    "Yes.": lambda r: c.is_standing(r, "inside"),
    "No, its cover is unusually {high|low}.": lambda r, side: c.is_standing(r, "above" if side == "high" else "below"),
    "We repeated it from # other seeds (@).": lambda r, n: n == len(r.peers[1]),
    "It is too large to repeat many times, so this is only a guide.": lambda r: r.n * r.last.size > 100_000,
    "We ran # other seeds on # x # boards for # iteration~ (@).": lambda r, n, *_: n == len(r.peers[1]),
    "Their cover[ inside the rim] averaged #, and the middle 95% of them lay from # to #.":
        lambda r, *said: said == (r.peers[1].mean(), *np.percentile(r.peers[1], [2.5, 97.5])),
    "This run's is #.": lambda r, cover: cover == r.peers[0],
    "Of the others, # ended lower, # the same and # higher.":
        lambda r, *said: said == tuple((np.sign(r.peers[1] - r.peers[0]) == side).sum() for side in (-1, 0, 1)),
    "This run ends {below|inside|above} the usual range.": c.is_standing,
}

LIKENESS = prose(
    "Table 2 and @ compare them.",
    "Outline is the length of border between live and empty cells.",
    "The [photograph|map] beside the middle 95% of the simulated mats.",
    "Measure; The [photograph|map]; Simulated",
) | {
    "Yes, by each measure in Table 2.": lambda r: r.likeness == "alike",
    "Nearly.": lambda r: r.likeness == "near",
    "Not with these settings.": lambda r: r.likeness == "unlike",
    "We ran # random starts of # x # cells for # iteration~{, with nothing beyond their edges|}{, and padded them"
    " alike|}.": lambda r, _, rows, cols, n, bounded, padded: (rows, cols, n) == (*r.tested.shape, r.n or 3)
        and (bool(bounded), bool(padded)) == (r.endless, r.is_padded),
    "They began at # cover, which gave the closest match that we found.": c.is_closest,
    "The [photograph|map] differs from {all|most} of them in ....": c.differs,
    "{Clumping score|Cover|Outline per cell|Patches|Largest patch}; #; # to #": c.compared,
    "The [photograph|map]'s ... lies {below|inside|above} the usual range.":
        lambda r, name, where: where == standing(r.own[name], r.imitations[name]),
}

ENDING = {
    "@ follows it beyond this run.": lambda r: r.memo.counts("live cell~ at iteration #")[0] > r.n,
    "It has # live cell~ at iteration #.": lambda r, n, t: n == r.follow(t).population.iloc[-1],
    "The last board is only a stage on the way (@).": lambda r: r.end[0] is None or r.end[0] > r.n,
    "It then has # live cell~.": lambda r, n: n == r.end[2].sum(),
    "The board where we stopped looking.": lambda r: r.end[0] is None,
    "The board once it only repeats itself.": lambda r: r.end[1] > 1,
    "The board once it has stopped changing.": lambda r: r.end[1] == 1,
}

METHODS = prose("Nothing here says which method is closest to nature.") | {
    "[Yes (@)|The same start ends differently].": lambda r: r.method_matters,
    "From the same start, our method leaves # live cell~ after # iteration~.":
        lambda r, n, t: n == r.population[int(t)],
    "[On a[n] # x # board, the|The] count is ....": c.counts_by_method,
}

DENSITY = {
    "[Yes (@)|Final cover depends on the starting cover].": lambda r: np.ptp(r.curve[0]) >= 0.02 - TIE,
    "We started # mats at each of 5%, 10% and so on up to 95% cover, on a[n] # x # board.": lambda r, n, *_: n >= 3,
    "We ran each until it stopped changing or repeated itself.": lambda r: r.curve[1],
    "We ran each for up to # iteration~.": lambda r, cap: cap > 0,
    "Those that started at # ended with the most cover{ inside the rim|}, # on average.":
        lambda r, start, inside, cover: bool(inside) == r.has_rim and c.extreme(r, start, cover, max),
    "Those that started at # averaged #, and no others less.": lambda r, *said: c.extreme(r, *said, min),
}
# fmt: on

TABLES = {
    "": ANYWHERE,
    "Summary": SUMMARY | of_images.SUMMARY,
    "The algorithm": ALGORITHM | of_images.ALGORITHM,
    "Results": RESULTS,
    "Is it more clumped than chance?": CLUMPING,
    "Is this run typical?": TYPICAL,
    "Can the game make a mat like it?": LIKENESS,
    "What happens in the end?": ENDING,
    "Does the method matter?": METHODS,
    "Does the amount of mat at the start matter?": DENSITY,
}
