# Java and Kotlin.
comment: //
version: '"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version'
junit_reports: ["**/target/surefire-reports/TEST-*.xml", "**/build/test-results/**/TEST-*.xml"]
toolchains:
  - {file: gradlew, build: ./gradlew -q testClasses, test: ./gradlew -q test}
  - {file: "{build,settings}.gradle{,.kts}", build: gradle -q testClasses, test: gradle -q test}
  - {file: mvnw, build: ./mvnw -q -B $SABOT_MAVEN test-compile, test: ./mvnw -q -B $SABOT_MAVEN test}
  - {file: pom.xml, build: mvn -q -B $SABOT_MAVEN test-compile, test: mvn -q -B $SABOT_MAVEN test}
env:
  SABOT_MAVEN: >-
    -Dcheckstyle.skip -Dpmd.skip -Dspotbugs.skip -Dspotless.check.skip -Dspotless.apply.skip
    -Dspring-javaformat.skip -Dfmt.skip -Dformatter.skip -Dimpsort.skip -Dktlint.skip -Ddetekt.skip
    -Djacoco.skip -Drat.skip -Dmaven.compiler.failOnWarning=false

filters:
  - name: representation
    shape: definition
    at: definition
    if: {name: '^toString$'}
  - name: logging
    shape: call-statement
    if: {callee: '^System\.err\.print|\.printStackTrace$'}

main_folder: src/main/
tests:
  - "**/src/{it,testFixtures,*Test}"
  - "**/*{Test,Tests,TestCase,IT}.{java,kt}"
not_sources:
  - "{target,out,buildSrc}"
  - "**/{target/generated-*,src/jmh}"
  - "**/{package,module}-info.java"
