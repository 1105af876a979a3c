"""What every game shares: the bases that users subclass, the dice and the referee."""
