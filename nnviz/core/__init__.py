"""What every panel's scene is made of: settings, quantities, steps, formulas, questions and runs. No Qt."""
