<phpunit bootstrap="src/age.php">
  <testsuites>
    <testsuite name="age"><directory>tests</directory></testsuite>
  </testsuites>
</phpunit>
