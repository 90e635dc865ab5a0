plugins {
    java
    id("org.jetbrains.intellij.platform") version "2.20.1"
}

version = "0.1.0"

repositories {
    mavenCentral()
    intellijPlatform { defaultRepositories() }
}

dependencies {
    implementation("com.google.code.gson:gson:2.15.0")
    intellijPlatform { intellijIdea("2026.2.5") }
}

tasks.withType<JavaCompile> { options.release = 25 }

// The plugin has no settings to index, and no forms to instrument.
intellijPlatform {
    buildSearchableOptions = false
    instrumentCode = false
}
