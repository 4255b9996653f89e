import org.antlr.v4.runtime.RuntimeMetaData;

/** Also prints the version of the ANTLR that the application gets. */
public class AntlrPayroll {
  public static void main(String[] arguments) {
    Payroll.main(arguments);
    System.out.println("ANTLR " + RuntimeMetaData.getRuntimeVersion());
  }
}
