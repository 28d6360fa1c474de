//! Load distribution statistics.

/// One load per node.
pub struct Loads(pub Vec<f64>);

impl Loads {
    /// Counts the keys per node. Each of `owners` is an index below `node_count`.
    pub fn from_owners(owners: &[usize], node_count: usize) -> Loads {
        let mut loads = vec![0.0; node_count];
        for &owner in owners {
            loads[owner] += 1.0;
        }
        Loads(loads)
    }

    /// Returns the standard deviation, as a fraction of the mean.
    pub fn get_coefficient_of_variation(&self) -> f64 {
        let mean = self.get_mean();
        let squares: f64 = self.0.iter().map(|load| (load / mean - 1.0).powi(2)).sum();
        (squares / self.0.len() as f64).sqrt()
    }

    /// Returns the largest load, as a multiple of the mean.
    pub fn get_peak_to_mean(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max) / self.get_mean()
    }

    fn get_mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

/// Returns the fraction of keys whose owner differs.
pub fn get_moved_fraction(before: &[usize], after: &[usize]) -> f64 {
    let changed = before.iter().zip(after).filter(|(before, after)| before != after);
    changed.count() as f64 / before.len() as f64
}
