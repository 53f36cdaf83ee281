//! A typed game's optional abilities, offered as those of [`AnyGame`].

use super::any_game::Typed;
use super::{AnyGame, AnyMove, AnyState, AnyView, for_typed_game};
use crate::core::encoding::Encoding;
use crate::core::features::{Decision, Features};
use crate::core::game::Game;
use crate::core::presentation::Presentation;
use crate::core::solution::{Account, BestResponse, Effort, Exam, Solution, Solver};
use crate::core::value::ExactValue;
use crate::util::error::Error;

impl<G: Game> Presentation<AnyGame> for Typed<G> {
    fn help(&self) -> String {
        self.0.presentation().help()
    }

    fn draw(&self, state: &AnyState, recent: &[AnyMove], names: &[&str]) -> Option<String> {
        let recent: Vec<G::Move> = recent.iter().map(|mv| mv.typed()).collect();
        self.0.presentation().draw(state.typed(), &recent, names)
    }

    fn picture(
        &self,
        state: &AnyState,
        viewer: Option<usize>,
        recent: &[AnyMove],
        names: &[&str],
    ) -> Option<String> {
        let recent: Vec<G::Move> = recent.iter().map(|mv| mv.typed()).collect();
        self.0.presentation().picture(state.typed(), viewer, &recent, names)
    }

    fn rules_in_brief(&self) -> String {
        self.0.presentation().rules_in_brief()
    }

    fn picture_style(&self) -> &'static str {
        self.0.presentation().picture_style()
    }

    fn spots(&self, mv: AnyMove) -> Vec<String> {
        self.0.presentation().spots(mv.typed())
    }

    fn click_prompt(&self, view: &AnyView) -> String {
        self.0.presentation().click_prompt(view.typed())
    }

    fn explain_clicks(&self, view: &AnyView, spots: &[String]) -> Option<String> {
        self.0.presentation().explain_clicks(view.typed(), spots)
    }

    fn length_unit(&self) -> Option<&'static str> {
        self.0.presentation().length_unit()
    }

    fn write_position(&self, state: &AnyState) -> Option<String> {
        self.0.presentation().write_position(state.typed())
    }

    fn read_view(&self, json: &serde_json::Value) -> Option<AnyView> {
        self.0.presentation().read_view(json).map(AnyView::new::<G>)
    }

    fn pack_view(&self, view: &AnyView) -> Option<String> {
        self.0.presentation().pack_view(view.typed())
    }

    fn round(&self, state: &AnyState) -> Option<u64> {
        self.0.presentation().round(state.typed())
    }

    fn narrate(
        &self,
        before: &AnyState,
        mv: AnyMove,
        after: &AnyState,
        names: &[&str],
    ) -> Option<String> {
        self.0.presentation().narrate(before.typed(), mv.typed(), after.typed(), names)
    }

    fn prompt(&self, view: &AnyView) -> String {
        self.0.presentation().prompt(view.typed())
    }

    fn reminder(&self, view: &AnyView) -> Option<String> {
        self.0.presentation().reminder(view.typed())
    }

    fn interpret(&self, view: &AnyView, text: &str) -> Result<AnyMove, String> {
        self.0.presentation().interpret(view.typed(), text).map(AnyMove::new)
    }
}

impl<G: Game> Typed<G> {
    fn solver(&self) -> &dyn Solver<G> {
        self.0.solver().expect("only games with a solver hand it out")
    }

    fn encoding(&self) -> &dyn Encoding<G> {
        self.0.encoding().expect("only games with an encoding hand it out")
    }

    fn features(&self) -> &dyn Features<G> {
        self.0.features().expect("only games with features hand them out")
    }
}

impl<G: Game> Encoding<AnyGame> for Typed<G> {
    fn actions(&self) -> usize {
        self.encoding().actions()
    }

    fn action(&self, view: &AnyView, mv: AnyMove) -> usize {
        self.encoding().action(view.typed(), mv.typed())
    }

    fn shape(&self) -> Vec<usize> {
        self.encoding().shape()
    }

    fn observe(&self, view: &AnyView, seat: usize, cells: &mut [u8]) {
        self.encoding().observe(view.typed(), seat, cells);
    }

    fn is_truncated(&self, state: &AnyState) -> bool {
        self.encoding().is_truncated(state.typed())
    }
}

impl<G: Game> Features<AnyGame> for Typed<G> {
    fn rules(&self) -> String {
        self.features().rules()
    }

    fn names(&self) -> &'static [&'static str] {
        self.features().names()
    }

    fn extra_names(&self) -> &'static [&'static str] {
        self.features().extra_names()
    }

    fn describe_extras(&self, view: &AnyView, row: &mut [i32]) {
        self.features().describe_extras(view.typed(), row);
    }

    fn decisions(&self) -> &'static [Decision] {
        self.features().decisions()
    }

    fn decision(&self, view: &AnyView) -> usize {
        self.features().decision(view.typed())
    }

    fn describe_move(&self, view: &AnyView, mv: AnyMove, row: &mut [i32]) {
        self.features().describe_move(view.typed(), mv.typed(), row);
    }

    fn describe_view(&self, view: &AnyView, row: &mut [i32]) {
        self.features().describe_view(view.typed(), row);
    }

    fn label(&self, mv: AnyMove) -> i32 {
        self.features().label(mv.typed())
    }

    fn truth(&self, state: &AnyState) -> Option<i32> {
        self.features().truth(state.typed())
    }
}

impl<G: Game> Solver<AnyGame> for Typed<G> {
    fn covers(&self) -> String {
        self.solver().covers()
    }

    fn check(&self) -> Result<(), Error> {
        self.solver().check()
    }

    fn open(&self) -> Result<Box<dyn Solution<AnyGame>>, Error> {
        Ok(Box::new(TypedSolution(self.solver().open()?)))
    }

    fn solve(&self, effort: Effort) -> Result<Option<Account>, Error> {
        self.solver().solve(effort)
    }

    fn approximate(&self, effort: Effort) -> Result<Option<Box<dyn Solution<AnyGame>>>, Error> {
        let solution = self.solver().approximate(effort)?;
        Ok(solution.map(|solution| Box::new(TypedSolution(solution)) as _))
    }

    fn best_response(&self, exam: Exam<AnyGame>) -> Result<BestResponse, Error> {
        let Exam { agents, samples, seed, explains, effort } = exam;
        let agents = for_typed_game(AnyGame::new(self.0.clone()), agents);
        self.solver().best_response(Exam { agents, samples, seed, explains, effort })
    }
}

struct TypedSolution<G: Game>(Box<dyn Solution<G>>);

impl<G: Game> Solution<AnyGame> for TypedSolution<G> {
    fn value(&self, view: &AnyView, mv: AnyMove) -> Result<Option<ExactValue>, Error> {
        self.0.value(view.typed(), mv.typed())
    }

    fn expected_payoff(&self, view: &AnyView, mv: AnyMove) -> Option<f64> {
        self.0.expected_payoff(view.typed(), mv.typed())
    }

    fn regrets(&self, view: &AnyView, legal: &[AnyMove]) -> Option<Vec<f64>> {
        self.0.regrets(view.typed(), &Vec::from_iter(legal.iter().map(|mv| mv.typed())))
    }

    fn policy(&self, view: &AnyView, legal: &[AnyMove]) -> Option<Vec<f64>> {
        let legal: Vec<G::Move> = legal.iter().map(|mv| mv.typed()).collect();
        self.0.policy(view.typed(), &legal)
    }
}
