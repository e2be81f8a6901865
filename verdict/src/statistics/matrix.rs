//! Small dense matrices, as lists of rows.

pub type Matrix = Vec<Vec<f64>>;

pub fn zeros(size: usize) -> Matrix {
    vec![vec![0.0; size]; size]
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Adds `weight` times the vector's product with its own transpose.
pub fn add_square(matrix: &mut Matrix, vector: &[f64], weight: f64) {
    for (row, factor) in matrix.iter_mut().zip(vector).filter(|&(_, &factor)| factor != 0.0) {
        row.iter_mut().zip(vector).for_each(|(entry, other)| *entry += weight * factor * other);
    }
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
pub fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry /= divisor);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(n, _)| n != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
}
