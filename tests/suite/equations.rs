//! PECS's closed forms against fine numerical integration of the paper's equations.

use ubaid::content::{Fading, Flow, MotiveCurve};

const STEPS: u32 = 20_000;

/// Runge-Kutta over `days`, kept within `bounds`. Gives the value and its integral.
fn integrate(slope: impl Fn(f64) -> f64, start: f32, days: f32, bounds: (f64, f64)) -> (f32, f32) {
    let (step, mut value, mut area) = (f64::from(days) / f64::from(STEPS), f64::from(start), 0.0);
    for _ in 0..STEPS {
        let k1 = slope(value);
        let k2 = slope(value + step * k1 / 2.0);
        let k3 = slope(value + step * k2 / 2.0);
        let k4 = slope(value + step * k3);
        let next = (value + step * (k1 + 2.0 * k2 + 2.0 * k3 + k4) / 6.0).clamp(bounds.0, bounds.1);
        area += step * value.midpoint(next);
        value = next;
    }
    (value as f32, area as f32)
}

fn assert_near(closed: f32, numerical: f32, what: &str) {
    assert!((closed - numerical).abs() < 2e-4, "{what}: {closed} against {numerical}");
}

#[test]
fn fear_jumps_to_its_limit_and_decays_as_equations_7_and_8_say() {
    for (decay, days) in [(0.5, 2.0), (3.0, 0.7), (70.0, 0.02)] {
        let fear = Fading { max: 0.8, decay };
        assert_eq!((fear.stirred(0.25, 0.25), fear.stirred(0.25, 0.9)), (0.5, 0.8));
        let (numerical, _) = integrate(|fear| -f64::from(decay) * fear, 0.8, days, (0.0, 1.0));
        assert_near(fear.after(0.8, days), numerical, "fear");
    }
}

#[test]
fn levels_follow_their_equations_and_so_do_their_totals_and_crossings() {
    for start in [0.03, 0.3, 0.9] {
        for (rate, days) in [
            (0.25, 3.0),
            (4.0, 0.5),
            (4.0, 4.0),
            (-3.0, 0.4),
            (-3.0, 5.0),
            (0.001, 0.01),
            (0.0, 1.0),
        ] {
            // Equations 9 and 10 for a rate above 0, and 11 and 12 for one below.
            let capacity = |level: f64| 1.0 - level;
            let logistic = integrate(
                |level| f64::from(rate) * capacity(level) * level,
                start,
                days,
                (0.02, 0.98),
            );
            let steady = integrate(|_| rate.into(), start, days, (0.0, 1.0));
            for (flow, (level, area)) in [(Flow::Logistic, logistic), (Flow::Steady, steady)] {
                let what = format!("{flow:?} from {start} at {rate} for {days}");
                assert_near(flow.after(start, rate, days), level, &what);
                assert_near(flow.integral(start, rate, days).0, area, &what);
                if (level - start).abs() > 0.05 {
                    let mark = start.midpoint(level);
                    assert_near(
                        flow.after(start, rate, flow.days_to(start, rate, mark).unwrap()),
                        mark,
                        &what,
                    );
                    assert_eq!(flow.days_to(start, -rate, mark), None);
                }
            }
        }
    }
}

#[test]
fn motives_are_the_papers_functions_and_grow_as_the_level_falls() {
    let forms: [(MotiveCurve, fn(f64) -> f64); 4] = [
        (MotiveCurve::Logistic { max: 2.0, steepness: 6.0, midpoint: 0.3 }, |energy| {
            2.0 * (1.0 - 1.0 / (1.0 + (-6.0 * (energy - 0.3)).exp()))
        }),
        (MotiveCurve::Logarithmic { gain: 1.5 }, |energy| 1.5 * ((1.0 - energy) + 1.0).ln()),
        (MotiveCurve::Proportional { gain: 3.0 }, |calm| 3.0 * (1.0 - calm)),
        (MotiveCurve::Will { max: 0.5, increase: 0.3 }, |knowledge| {
            0.5 * (1.0 - (-0.3 / knowledge).exp())
        }),
    ];
    for (curve, paper) in forms {
        for level in (2..=20).map(|step| step as f32 / 20.0) {
            assert_near(
                curve.intensity(level),
                paper(level.into()) as f32,
                &format!("{curve:?} at {level}"),
            );
            assert!(curve.intensity(level - 0.05) > curve.intensity(level));
        }
    }
}
