"""What people decide: rulings, appeals and labels."""
