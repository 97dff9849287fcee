//! Least squares and logistic regression on a few variables.

pub type Matrix = Vec<Vec<f64>>;

pub fn means(rows: &[Vec<f64>]) -> Vec<f64> {
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64)
        .collect()
}

/// Of each column of `left` with each of `right`.
pub fn covariances(left: &[Vec<f64>], right: &[Vec<f64>]) -> Matrix {
    let (left_means, right_means) = (means(left), means(right));
    let of = |i: usize, j: usize| {
        let products = left.iter().zip(right).map(|(a, b)| (a[i] - left_means[i]) * (b[j] - right_means[j]));
        products.sum::<f64>() / left.len() as f64
    };
    (0..left_means.len()).map(|i| (0..right_means.len()).map(|j| of(i, j)).collect()).collect()
}

/// Cholesky's lower triangle. A variable that the earlier ones explain gets a column of zeros.
pub fn square_root(covariances: &Matrix) -> Matrix {
    let mut lower = vec![vec![0.0; covariances.len()]; covariances.len()];
    for (i, row) in covariances.iter().enumerate() {
        for j in 0..=i {
            let rest = row[j] - dot(&lower[i][..j], &lower[j][..j]);
            lower[i][j] = match i == j {
                true if rest > 1e-9 * row[i] + 1e-24 => rest.sqrt(),
                false if lower[j][j] > 0.0 => rest / lower[j][j],
                _ => 0.0,
            };
        }
    }
    lower
}

/// The x for which `lower` times x is `values`.
pub fn solve_lower(lower: &Matrix, values: &[f64]) -> Vec<f64> {
    let mut solution = Vec::new();
    for (i, row) in lower.iter().enumerate() {
        solution.push(if row[i] > 0.0 { (values[i] - dot(row, &solution)) / row[i] } else { 0.0 });
    }
    solution
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The best linear prediction of some variables from others.
pub struct Regression {
    lower: Matrix,
    /// For each predicted variable, on the uncorrelated variables that `lower` makes.
    slopes: Matrix,
}

impl Regression {
    pub fn of(predicted: &[Vec<f64>], on: &[Vec<f64>]) -> Self {
        let lower = square_root(&covariances(on, on));
        let slopes = covariances(predicted, on).iter().map(|row| solve_lower(&lower, row)).collect();
        Self { lower, slopes }
    }

    /// How the prediction changes with such a change in what it is made from.
    pub fn effect(&self, change: &[f64]) -> Vec<f64> {
        let change = solve_lower(&self.lower, change);
        self.slopes.iter().map(|slopes| dot(slopes, &change)).collect()
    }
}

/// The x for which `symmetric` times x is `values`. Only its lower triangle is read.
pub fn solve(symmetric: &Matrix, values: &[f64]) -> Vec<f64> {
    let lower = square_root(symmetric);
    let mut solution = solve_lower(&lower, values);
    for i in (0..lower.len()).rev() {
        let later: f64 = (i + 1..lower.len()).map(|j| lower[j][i] * solution[j]).sum();
        solution[i] = if lower[i][i] > 0.0 { (solution[i] - later) / lower[i][i] } else { 0.0 };
    }
    solution
}

/// An observation for a logistic regression.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub variables: &'a [f64],
    pub outcome: bool,
    pub weight: f64,
    /// What is added to its log odds, whatever the slopes.
    pub offset: f64,
}

pub fn chance_of(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Ridge logistic regression, by Newton's method with step halving. Both outcomes must have some weight.
/// Each slope has its own penalty, and the intercept, which comes last, has none.
pub fn logistic<'a>(cases: impl Iterator<Item = Case<'a>> + Clone, penalties: &[f64]) -> Vec<f64> {
    const MOST_STEPS: usize = 40;
    let (count, mut row) = (penalties.len(), Vec::new());
    let weight_of =
        |outcome| cases.clone().filter(|case| case.outcome == outcome).map(|case| case.weight).sum::<f64>();
    let (mut slopes, mut step, mut least_loss) = (vec![0.0; count + 1], vec![0.0; count + 1], f64::INFINITY);
    slopes[count] = (weight_of(true) / weight_of(false)).ln();
    for _ in 0..MOST_STEPS {
        let (mut gradient, mut curvature) = (vec![0.0; count + 1], vec![vec![0.0; count + 1]; count + 1]);
        let mut loss = 0.0;
        for Case { variables, outcome, weight, offset } in cases.clone() {
            row.clear();
            row.extend_from_slice(variables);
            row.push(1.0);
            let chance = chance_of((dot(&row, &slopes) + offset).clamp(-30.0, 30.0));
            loss -= weight * if outcome { chance } else { 1.0 - chance }.ln();
            for (i, &own) in row.iter().enumerate().filter(|&(_, &own)| own != 0.0) {
                gradient[i] += weight * (f64::from(outcome) - chance) * own;
                let factor = weight * chance * (1.0 - chance) * own;
                curvature[i].iter_mut().zip(&row[..=i]).for_each(|(sum, other)| *sum += factor * other);
            }
        }
        for (i, penalty) in penalties.iter().enumerate() {
            loss += penalty * slopes[i] * slopes[i] / 2.0;
            gradient[i] -= penalty * slopes[i];
            curvature[i][i] += penalty;
        }
        if loss > least_loss {
            step.iter_mut().for_each(|change| *change /= 2.0);
            slopes.iter_mut().zip(&step).for_each(|(slope, change)| *slope -= change);
        } else {
            (least_loss, step) = (loss, solve(&curvature, &gradient));
            slopes.iter_mut().zip(&step).for_each(|(slope, change)| *slope += change);
        }
        if step.iter().all(|change| change.abs() < 1e-3) {
            break;
        }
    }
    slopes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logistic_slopes_are_log_odds_ratios() {
        let cases =
            [(&[0.0][..], true, 1.0), (&[0.0], false, 4.0), (&[1.0], true, 3.0), (&[1.0], false, 2.0)];
        let case = |(variables, outcome, weight)| Case { variables, outcome, weight, offset: 2.0 };
        let fitted = logistic(cases.into_iter().map(case), &[0.0]);
        assert!(
            (fitted[0] - 6f64.ln()).abs() < 1e-6 && (fitted[1] + 2.0 - 0.25f64.ln()).abs() < 1e-6,
            "{fitted:?}"
        );
    }

    #[test]
    fn a_plane_is_recovered_despite_a_constant_and_a_repeated_variable() {
        let on = Vec::from_iter((0..9).map(f64::from).map(|x| vec![x, 7.0, x * x, 2.0 * x]));
        let predicted = Vec::from_iter(on.iter().map(|row| vec![1.0 + 3.0 * row[0] - 0.5 * row[2]]));
        let effect = Regression::of(&predicted, &on).effect(&[1.0, 0.0, 4.0, 2.0]);
        assert!((effect[0] - 1.0).abs() < 1e-9, "{effect:?}");
    }
}
