//! A Python game's views as text for people, as arrays, and packed for another process.

use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use serde_json::Value;
use tournoi::{Encoding, Fault, Game, Presentation, Rng};

use super::mistake::{Trail, mistake, raised, refused};
use super::move_name::MoveName;
use super::plain::{Allowed, to_json};
use super::position::{Position, SeatView, Seen, State};
use super::{PythonGame, or_stop};

impl PythonGame {
    /// The game's drawing of a view, or else its JSON.
    pub(super) fn drawing(&self, view: &SeatView) -> Result<String, Fault> {
        let Some(draw) = &self.methods.declared.draw else {
            return Ok(view.seen()?.json.to_string());
        };
        let held = match &view.position.state {
            State::Known(state) if self.methods.declared.view.is_none() => state,
            _ => &view.seen()?.held,
        };
        Python::attach(|py| {
            let trail = &view.position.trail;
            let text = draw.bind(py).call1((&held.object,));
            let text = self.methods.checked(py, "draw", Some(held), trail, text)?;
            text.extract().map_err(|error| refused(py, "draw", trail, "no text", &error))
        })
    }

    /// The cells of a view's observation. The first one decides the shape of all.
    pub(super) fn observation(&self, view: &SeatView) -> Result<Vec<u8>, Fault> {
        let observe = self.methods.declared.observe.as_ref().expect("the game has an encoding");
        let held = &view.seen()?.held;
        let trail = &view.position.trail;
        let array = Python::attach(|py| {
            let array = observe.bind(py).call1((&held.object, view.seat + 1));
            let array = self.methods.checked(py, "observe", Some(held), trail, array)?;
            to_json(&array, Allowed::Data)
                .map_err(|error| refused(py, "observe", trail, "no array", &error))
        })?;
        let first_rows = std::iter::successors(array.as_array(), |row| row.first()?.as_array());
        let shape = self.methods.shape.get_or_init(|| first_rows.map(Vec::len).collect());
        let mut cells = Vec::new();
        if flatten(&array, shape, &mut cells).is_none() || shape.is_empty() || cells.is_empty() {
            let problem = format!("gave no array of 0 and 1 with the shape {shape:?}");
            return Err(mistake("observe", trail, problem));
        }
        Ok(cells)
    }

    /// The view that [`pack_view`](Presentation::pack_view) has packed.
    pub fn unpack_view(&self, py: Python, packed: &str) -> Result<SeatView, Fault> {
        let methods = &self.methods;
        let trail = Trail::default();
        let unpack = || {
            let unpacked = py
                .import("tournoi._views")?
                .call_method1("unpack", (&methods.declared.rules, packed))?;
            let (seat, object, legal): (usize, Bound<PyAny>, Vec<Bound<PyAny>>) =
                unpacked.extract()?;
            PyResult::Ok((
                seat,
                object,
                legal.iter().map(MoveName::of).collect::<PyResult<Vec<_>>>()?,
            ))
        };
        let (seat, object, legal) =
            unpack().map_err(|error| Fault::Abort(format!("the view cannot be read: {error}")))?;
        if methods.declared.view.is_none() {
            return Ok(SeatView {
                position: methods.position(py, methods.hold(object), trail, false)?,
                seat,
            });
        }
        let json =
            to_json(&object, Allowed::Data).map_err(|error| raised(py, "view", &trail, &error))?;
        let position = Position {
            methods: methods.clone(),
            state: State::Unknown { is_secret: true },
            trail,
            mover: Some(seat),
            legal,
            payoffs: Vec::new(),
            views: OnceLock::new(),
        };
        let _ = position.view_of(seat).set(Arc::new(Seen { held: methods.hold(object), json }));
        let view = SeatView { position: Arc::new(position), seat };
        if methods.declared.hides {
            return Ok(view);
        }
        // Where nothing is hidden, a view stands for its state.
        Ok(SeatView { position: methods.sample(py, &view, &mut Rng::new(0))?, seat })
    }
}

fn flatten(array: &Value, shape: &[usize], cells: &mut Vec<u8>) -> Option<()> {
    let Some((&length, inner)) = shape.split_first() else {
        let number = array.as_f64().or(array.as_bool().map(f64::from))?;
        cells.push(number as u8);
        return [0.0, 1.0].contains(&number).then_some(());
    };
    let rows = array.as_array().filter(|rows| rows.len() == length)?;
    rows.iter().try_for_each(|row| flatten(row, inner, cells))
}

impl Presentation<PythonGame> for PythonGame {
    fn help(&self) -> String {
        self.methods.declared.help.clone()
    }

    fn draw(&self, position: &Arc<Position>, _: &[MoveName], _: &[&str]) -> Option<String> {
        if self.methods.declared.hides {
            return None;
        }
        let drawing = self.drawing(&self.view(position, position.mover.unwrap_or(0)));
        // A state need not be plain data as long as no agent reads it.
        if self.methods.declared.draw.is_none() { drawing.ok() } else { Some(or_stop(drawing)) }
    }

    fn picture(
        &self,
        position: &Arc<Position>,
        viewer: Option<usize>,
        _: &[MoveName],
        _: &[&str],
    ) -> Option<String> {
        let text = self.reminder(&self.view(position, viewer?))?;
        let text = anstream::adapter::strip_str(&text).to_string();
        Some(format!(
            r#"<pre class="output">{}</pre>"#,
            text.replace('&', "&amp;").replace('<', "&lt;")
        ))
    }

    fn reminder(&self, view: &SeatView) -> Option<String> {
        self.methods.declared.hides.then(|| or_stop(self.drawing(view)))
    }

    fn pack_view(&self, view: &SeatView) -> Option<String> {
        let seen = or_stop(view.seen());
        let legal: Vec<_> = view.position.legal.iter().map(|mv| mv.object()).collect();
        Python::attach(|py| {
            let arguments = (&self.methods.declared.rules, (view.seat, &seen.held.object, legal));
            // A bot needs this only to look ahead, and is told then that it is missing.
            py.import("tournoi._views").ok()?.call_method1("pack", arguments).ok()?.extract().ok()
        })
    }
}

impl Encoding<PythonGame> for PythonGame {
    fn actions(&self) -> usize {
        self.methods.actions.len()
    }

    fn action(&self, view: &SeatView, mv: MoveName) -> usize {
        let missing = || {
            mistake(
                "legal",
                &view.position.trail,
                format!("gave {mv:?}, which is not among the `actions`"),
            )
        };
        or_stop(self.methods.actions.get(&mv).copied().ok_or_else(missing))
    }

    fn is_truncated(&self, position: &Arc<Position>) -> bool {
        or_stop(self.methods.truncated(position))
    }

    fn shape(&self) -> Vec<usize> {
        self.methods.shape.get().cloned().expect("the trial has made an observation")
    }

    fn observe(&self, view: &SeatView, _seat: usize, cells: &mut [u8]) {
        cells.copy_from_slice(&or_stop(self.observation(view)));
    }
}
