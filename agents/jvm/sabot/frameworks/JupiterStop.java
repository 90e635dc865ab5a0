package sabot.frameworks;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import sabot.host.Job;

/** Skips the tests after a failure. Those that have begun still get their clean-up. */
public final class JupiterStop implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return Job.current().isDecided() ? ConditionEvaluationResult.disabled("decided")
                                         : ConditionEvaluationResult.enabled("undecided");
    }
}
