"""A random forest learns Three Pebbles from perfect play, and is graded. Needs scikit-learn."""

import tournoi
from sklearn.ensemble import RandomForestClassifier

game = tournoi.game("three-pebbles")
lessons = tournoi.generate("teacher", teacher="perfect", set={"match.games": 5000})
forest = RandomForestClassifier(n_estimators=10, random_state=1)
forest.fit(lessons[game.feature_names], lessons["label"])

# A player that always makes its top guess shows its hand. One that guesses at random does not.
for temperature in (0, 1):
    grade = tournoi.grade(game, tournoi.Classifier(forest, temperature=temperature))
    print(f"temperature {temperature}: a best response wins {grade.best_response_score:.1%}")
