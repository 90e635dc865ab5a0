<idea-plugin>
  <id>sabot</id>
  <name>sabot</name>
  <vendor>sabot</vendor>
  <description>Runs the mutation tester sabot, and shows the bugs that no test noticed. Also makes
    edits that keep behaviour, and shows those that the build, the tests or a tool notice.</description>
  <depends>com.intellij.modules.platform</depends>
  <extensions defaultExtensionNs="com.intellij">
    <toolWindow id="sabot" anchor="bottom" factoryClass="sabot.intellij.SabotToolWindow"/>
  </extensions>
</idea-plugin>
