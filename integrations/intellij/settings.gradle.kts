rootProject.name = "sabot-intellij"
