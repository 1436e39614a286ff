//! A curved sheet of points in rows and columns, from which every shape is made.

use std::f32::consts::TAU;

use bevy::prelude::*;

/// Seen from the front, columns run to the right and rows run up.
pub struct Grid {
    pub points: Vec<Vec3>,
    pub columns: usize,
}

impl Grid {
    pub fn new(columns: usize, rows: usize, mut point: impl FnMut(usize, usize) -> Vec3) -> Self {
        let points = (0..columns * rows).map(|index| point(index % columns, index / columns));
        Self { points: points.collect(), columns }
    }

    /// A closed surface. `point` is given a row and a level unit vector, which starts at +z.
    pub fn around(sides: usize, rows: usize, mut point: impl FnMut(Vec3, usize) -> Vec3) -> Self {
        Self::new(sides + 1, rows, |column, row| {
            let (sin, cos) = (TAU * (column % sides) as f32 / sides as f32).sin_cos();
            point(Vec3::new(sin, 0.0, cos), row)
        })
    }

    pub fn ellipsoid(centre: Vec3, radii: Vec3, sides: usize) -> Self {
        let bands = (sides * 2 / 3).max(2);
        Self::around(sides, bands + 1, |out, row| {
            let (sin, cos) = (TAU / 2.0 * row as f32 / bands as f32).sin_cos();
            centre + radii * (out * sin.max(0.01) - Vec3::Y * cos)
        })
    }

    /// A tube through points, each with its radius in `w`.
    pub fn tube(path: &[Vec4], sides: usize) -> Self {
        let mut frame = Quat::IDENTITY;
        let frames: Vec<_> = (0..path.len())
            .map(|row| {
                let ahead = path[(row + 1).min(path.len() - 1)] - path[row.saturating_sub(1)];
                frame = Quat::from_rotation_arc(frame * Vec3::Y, ahead.xyz().normalize_or(Vec3::Y))
                    * frame;
                frame
            })
            .collect();
        Self::around(sides, path.len(), |out, row| {
            path[row].xyz() + frames[row] * out * path[row].w.max(0.001)
        })
    }

    pub fn rows(&self) -> usize {
        self.points.len() / self.columns
    }

    pub fn normals(&self) -> impl Iterator<Item = Vec3> {
        let (last_column, last_row) = (self.columns - 1, self.rows() - 1);
        let at = move |column: usize, row: usize| self.points[row * self.columns + column];
        (0..self.points.len()).map(move |index| {
            let (column, row) = (index % self.columns, index / self.columns);
            let on_seam = column % last_column == 0 && at(0, row) == at(last_column, row);
            let across = if on_seam {
                at(1, row) - at(last_column - 1, row)
            } else {
                at((column + 1).min(last_column), row) - at(column.saturating_sub(1), row)
            };
            let up = at(column, (row + 1).min(last_row)) - at(column, row.saturating_sub(1));
            across.normalize_or_zero().cross(up).normalize_or(Vec3::Y)
        })
    }

    /// Two triangles for each cell, whose vertices count from `first`.
    pub fn triangles(&self, first: usize) -> impl Iterator<Item = [u32; 3]> {
        let columns = self.columns;
        (0..self.points.len() - columns)
            .filter(move |index| index % columns != columns - 1)
            .flat_map(move |index| {
                let (low, high) = ((first + index) as u32, (first + index + columns) as u32);
                [[low, low + 1, high + 1], [low, high + 1, high]]
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normals_and_triangles_of_a_ball_face_outward() {
        let ball = Grid::ellipsoid(Vec3::ZERO, Vec3::ONE, 12);
        for (point, normal) in ball.points.iter().zip(ball.normals()) {
            assert!(point.dot(normal) > 0.9, "{normal} at {point}");
        }
        for triangle in ball.triangles(0) {
            let [a, b, c] = triangle.map(|index| ball.points[index as usize]);
            assert!((b - a).cross(c - a).dot(a) > 0.0, "{triangle:?} faces inward");
        }
    }
}
