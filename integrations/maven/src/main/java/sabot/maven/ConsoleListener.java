package sabot.maven;

/** Prints a line for each verdict. */
public final class ConsoleListener implements Listener {
    @Override
    public void afterMutant(Mutant mutant) {
        String killers =
            mutant.killedBy.isEmpty() ? "" : " by " + String.join(", ", mutant.killedBy);
        System.out.println(mutant.file + ":" + mutant.line + " " + mutant.operator + " "
            + mutant.status + killers);
    }
}
